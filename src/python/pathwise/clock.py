"""Supplies `time.tzset`, which Pyodide lacks, so that a test can choose its time zone."""

import errno
import os
import re
import time
from typing import Protocol

NO_ZONE_DATA = "the Pathwise sandbox has no time-zone data"

_FIXED_ZONE = re.compile(r"([A-Za-z]{3,})([+-]?)(\d\d?)(?::(\d\d))?")
_OF_THE_HOST = {name: getattr(time, name) for name in ("timezone", "altzone", "daylight", "tzname")}


class HostClock(Protocol):
    """`Clock` of `runtime/clock.ts`."""

    def setZone(self, minutes_east: int | None) -> None: ...
    def setSecondsAhead(self, seconds: float) -> None: ...
    def zoneReads(self) -> int: ...


host: HostClock


def tzset() -> None:
    """Knows UTC, and POSIX's fixed offsets such as `EST5`."""
    zone = os.environ.get("TZ")
    if zone is None:
        host.setZone(None)
        vars(time).update(_OF_THE_HOST)
        return
    match = _FIXED_ZONE.fullmatch("UTC0" if zone in ("", "UTC", "GMT", "Etc/UTC") else zone)
    if not match:
        raise OSError(errno.ENOTSUP, NO_ZONE_DATA, zone)
    name, sign, hours, minutes = match.groups()
    west = (int(hours) * 60 + int(minutes or 0)) * (-1 if sign == "-" else 1)
    host.setZone(-west)
    vars(time).update(timezone=west * 60, altzone=west * 60, daylight=0, tzname=(name, name))


def install(clock: HostClock) -> None:
    global host
    host = clock
    time.tzset = tzset
