import asyncio


class SoldOut(Exception):
    pass


class BoxOffice:
    def __init__(self, seats: int) -> None:
        self.free = seats

    async def book(self) -> None:
        if self.free == 0:
            raise SoldOut
        self.free -= 1
        await self._take_payment()

    def refund(self) -> None:
        self.free += 1

    async def _take_payment(self) -> None:
        await asyncio.sleep(0)
