"""Press Find races."""

import threading


class Flight:
    def __init__(self, seats: int) -> None:
        self.free = seats
        self._lock = threading.Lock()

    def _has_room(self) -> bool:
        with self._lock:
            return self.free > 0

    def book(self) -> bool:
        if not self._has_room():
            return False
        with self._lock:
            self.free -= 1
        return True
