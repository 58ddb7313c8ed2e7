import channel as subject


class Adapter:
    def set_up(self, capacity):
        self.channel = subject.Channel(capacity)
        self.permits = {}

    async def send(self, item):
        await self.channel.send(item)

    def try_send(self, item):
        self.channel.try_send(item)

    async def reserve(self, permit):
        self.permits[permit] = await self.channel.reserve()

    def spawn(self, permit):
        """Each call runs in a task of its own, so there is nothing to move."""

    def permit_send(self, permit, item):
        self.permits[permit].send(item)

    def permit_release(self, permit):
        self.permits[permit].release()

    def close(self):
        self.channel.close()

    async def receive(self):
        return await self.channel.receive()

    def try_receive(self):
        return self.channel.try_receive()

    def free_slots(self):
        return self.channel.free_slots

    def length(self):
        return len(self.channel)

    def is_closed(self):
        return self.channel.is_closed
