import asyncio as subject


class Adapter:
    def set_up(self):
        self.event = subject.Event()

    async def wait(self):
        return await self.event.wait()

    def set(self):
        self.event.set()

    def clear(self):
        self.event.clear()

    def is_set(self):
        return bool(self.event.is_set())
