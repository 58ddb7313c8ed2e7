"""Press Find races."""


class VisitCounter:
    def __init__(self) -> None:
        self.visits = 0

    def visit(self, pages: int) -> None:
        seen = self.visits
        self.visits = seen + self._weight(pages)

    def _weight(self, pages: int) -> int:
        return 1 if pages > 0 else 0
