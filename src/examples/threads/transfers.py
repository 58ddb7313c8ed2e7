"""Press Find races."""

import threading


class Account:
    def __init__(self, balance: int) -> None:
        self.balance = balance
        self._lock = threading.Lock()

    def transfer(self, other: "Account", amount: int) -> bool:
        with self._lock:
            if amount > self.balance:
                return False
            with other._lock:
                self.balance -= amount
                other.balance += amount
        return True
