import turnstile as subject


class Adapter:
    def set_up(self):
        self.api = subject.Turnstile(1)

    async def enter(self):
        await self.api.enter()

    def leave(self, people):
        return self.api.leave(people)

    def free_slots(self):
        return self.api.free
