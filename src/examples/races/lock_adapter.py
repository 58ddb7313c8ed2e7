import asyncio as subject


class Adapter:
    def set_up(self, style):
        self.lock = subject.Lock()
        self.uses_with = style == "async_with"

    async def acquire(self):
        if self.uses_with:
            await self.lock.__aenter__()
            return True
        return await self.lock.acquire()

    async def release(self):
        if self.uses_with:
            swallows = await self.lock.__aexit__(KeyError, KeyError(), None)
            assert not swallows, "async with swallows exceptions"
        else:
            self.lock.release()

    def locked(self):
        return bool(self.lock.locked())
