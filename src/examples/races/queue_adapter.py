import asyncio as subject

# Falsy values among them, since a queue must not care what it holds.
VALUES = [0, "b", None, "a", (), 7]


class Adapter:
    def set_up(self, maxsize):
        self.queue = subject.Queue(maxsize) if maxsize else subject.Queue()

    async def put(self, item):
        await self.queue.put(value_of(item))

    def put_nowait(self, item):
        self.queue.put_nowait(value_of(item))

    async def get(self):
        return item_of(await self.queue.get())

    def get_nowait(self):
        return item_of(self.queue.get_nowait())

    def task_done(self):
        self.queue.task_done()

    async def join(self):
        await self.queue.join()

    def shutdown(self, immediate):
        if not hasattr(self.queue, "shutdown"):
            raise NotImplementedError("it came with Python 3.13")
        if immediate:
            self.queue.shutdown(immediate=True)
        else:
            self.queue.shutdown()

    def qsize(self):
        return self.queue.qsize()

    def empty(self):
        return bool(self.queue.empty())

    def full(self):
        return bool(self.queue.full())

    def maxsize(self):
        return self.queue.maxsize


def value_of(item):
    return VALUES[item - 1] if item <= len(VALUES) else 100 + item


def item_of(value):
    if value in VALUES:
        return VALUES.index(value) + 1
    return value - 100 if isinstance(value, int) else repr(value)
