"""A bounded channel with permits, after Tokio's `mpsc`."""

import asyncio
from collections import deque


class Closed(Exception):
    """The channel takes no more."""


class Full(Exception):
    """No slot is free."""


class Empty(Exception):
    """No item is there, but one may yet come."""


class Ended(Exception):
    """No item is there, and none can come."""


class Spent(Exception):
    """The permit has sent or been released."""


class Channel:
    def __init__(self, capacity: int) -> None:
        if capacity < 1:
            raise ValueError("a channel needs at least one slot")
        self.free_slots = capacity
        self.is_closed = False
        self._items: deque[object] = deque()
        self._permits = 0
        self._senders: deque[asyncio.Future[bool]] = deque()
        self._receivers: list[asyncio.Future[None]] = []

    def __len__(self) -> int:
        return len(self._items)

    async def send(self, item: object) -> None:
        await self._take_slot()
        self._push(item)

    def try_send(self, item: object) -> None:
        if self.is_closed:
            raise Closed
        if self.free_slots == 0:
            raise Full
        self.free_slots -= 1
        self._push(item)

    async def reserve(self) -> "Permit":
        """Takes a slot for an item that is sent later, even if the channel closes in between."""
        await self._take_slot()
        self._permits += 1
        return Permit(self)

    async def receive(self) -> object:
        while not self._items and not self._has_ended():
            change = asyncio.get_running_loop().create_future()
            self._receivers.append(change)
            await change
        return self.try_receive()

    def try_receive(self) -> object:
        if self._items:
            self._free_slot()
            return self._items.popleft()
        raise Ended if self._has_ended() else Empty

    def close(self) -> None:
        self.is_closed = True
        while self._senders:
            turn = self._senders.popleft()
            if not turn.done():
                turn.set_result(False)
        self._wake_receivers()

    def _has_ended(self) -> bool:
        return self.is_closed and self._permits == 0

    async def _take_slot(self) -> None:
        if self.is_closed:
            raise Closed
        if self.free_slots > 0:
            self.free_slots -= 1
            return
        turn = asyncio.get_running_loop().create_future()
        self._senders.append(turn)
        try:
            await turn
            if self.is_closed:
                raise Closed
        except (asyncio.CancelledError, Closed):
            was_granted = not turn.cancelled() and turn.result()
            if was_granted:
                self._free_slot()
            raise

    def _free_slot(self) -> None:
        """It goes straight to the first sender that still waits, so that no newcomer takes it."""
        while self._senders:
            turn = self._senders.popleft()
            if not turn.done():
                turn.set_result(True)
                return
        self.free_slots += 1

    def _push(self, item: object) -> None:
        self._items.append(item)
        self._wake_receivers()

    def _wake_receivers(self) -> None:
        for change in self._receivers:
            if not change.done():
                change.set_result(None)
        self._receivers.clear()


class Permit:
    def __init__(self, channel: Channel) -> None:
        self._channel = channel
        self._is_spent = False

    def send(self, item: object) -> None:
        self._spend()
        self._channel._push(item)

    def release(self) -> None:
        self._spend()
        self._channel._free_slot()
        self._channel._wake_receivers()

    def _spend(self) -> None:
        if self._is_spent:
            raise Spent
        self._is_spent = True
        self._channel._permits -= 1
