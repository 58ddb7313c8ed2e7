import asyncio


class Dispenser:
    def __init__(self) -> None:
        self._last = 0

    async def take(self) -> int:
        number = self._last + 1
        await asyncio.sleep(0.1)  # The ticket is printed.
        self._last = number
        return number
