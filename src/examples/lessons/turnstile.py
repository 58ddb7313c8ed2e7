class Turnstile:
    def __init__(self) -> None:
        """It starts locked."""
        self.is_locked = True

    def coin(self) -> str:
        """Gives "accepted" or "returned"."""
        if not self.is_locked:
            return "returned"
        self.is_locked = False
        return "accepted"

    def push(self) -> bool:
        """Tells whether the visitor gets through."""
        was_open = not self.is_locked
        self.is_locked = True
        return was_open
