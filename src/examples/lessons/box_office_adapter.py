import box_office as subject


class Adapter:
    def set_up(self) -> None:
        self.office = subject.BoxOffice(seats=2)

    async def book(self) -> None:
        await self.office.book()

    def refund(self) -> None:
        self.office.refund()
