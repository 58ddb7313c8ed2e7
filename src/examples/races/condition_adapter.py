import asyncio
import asyncio as subject


class Adapter:
    def set_up(self, style):
        self.style = style
        self.lock = asyncio.Lock()
        self.condition = subject.Condition(self.lock) if style == "own_lock" else subject.Condition()
        self.is_ready = False
        self.holds = False

    def held(self):
        """Misuse goes to a condition that nobody holds, so that it cannot take a waiter's lock."""
        return self.condition if self.holds else subject.Condition()

    async def acquire(self):
        if self.style == "async_with":
            await self.condition.__aenter__()
            result = True
        else:
            result = await (self.lock if self.style == "own_lock" else self.condition).acquire()
        self.holds = True
        return result

    def release(self):
        condition, self.holds = self.held(), False
        condition.release()

    async def wait(self, until):
        async with self.condition:
            try:
                if until:
                    return await self.condition.wait_for(lambda: self.is_ready and "ready") == "ready"
                return await self.condition.wait()
            finally:
                assert self.condition.locked() and not self.holds, "wait ended without the lock"

    def notify(self, n):
        if n == 1:
            self.held().notify()
        else:
            self.held().notify(n)

    def notify_all(self):
        self.held().notify_all()

    def toggle_ready(self):
        self.is_ready = not self.is_ready

    async def wait_without_lock(self):
        await subject.Condition().wait()

    def locked(self):
        return bool(self.condition.locked())
