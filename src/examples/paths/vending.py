class VendingMachine:
    """What buy does depends on the calls that came before it."""

    PRICE = 120

    def __init__(self) -> None:
        self._stock = 0
        self._credit = 0

    def refill(self, cans: int) -> None:
        self._stock += cans

    def insert(self, coin: int) -> None:
        if coin not in (10, 20, 50, 100):
            raise ValueError("coin not accepted")
        self._credit += coin

    def buy(self) -> str:
        if self._stock <= 0:
            return "sold out"
        if self._credit < self.PRICE:
            return "insert more"
        change = self._credit - self.PRICE
        self._stock -= 1
        self._credit = 0
        if change:
            return f"can and {change} change"
        return "can"
