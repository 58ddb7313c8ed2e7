import asyncio


class Turnstile:
    def __init__(self, size):
        self.free = size
        self._slots = asyncio.Semaphore(size)

    async def enter(self):
        await self._slots.acquire()
        self.free -= 1

    def leave(self, people):
        if people < 1:
            raise ValueError
        self.free += people
        for _ in range(people):
            self._slots.release()
        return people
