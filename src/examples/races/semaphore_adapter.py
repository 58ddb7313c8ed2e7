import asyncio as subject


class Adapter:
    def set_up(self, value, style):
        is_default = style == "methods" and value == 1
        self.semaphore = subject.Semaphore() if is_default else subject.Semaphore(value)
        self.uses_with = style == "async_with"

    async def acquire(self):
        if self.uses_with:
            await self.semaphore.__aenter__()
            return True
        return await self.semaphore.acquire()

    async def release(self):
        if self.uses_with:
            swallows = await self.semaphore.__aexit__(KeyError, KeyError(), None)
            assert not swallows, "async with swallows exceptions"
        else:
            self.semaphore.release()

    def locked(self):
        return bool(self.semaphore.locked())
