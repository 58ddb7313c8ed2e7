import asyncio as subject


class Adapter:
    def set_up(self, parties, style):
        self.barrier = subject.Barrier(parties)
        self.uses_with = style == "async_with"

    async def wait(self):
        if self.uses_with:
            async with self.barrier as index:
                return index
        return await self.barrier.wait()

    async def abort(self):
        await self.barrier.abort()

    async def reset(self):
        await self.barrier.reset()

    def n_waiting(self):
        return self.barrier.n_waiting

    def broken(self):
        return bool(self.barrier.broken)

    def parties(self):
        return self.barrier.parties
