"""Has micropip choose versions. The sandbox has no network, so each reply names what the host is to fetch next."""

import asyncio
import binascii
import importlib
import sys
from contextlib import suppress
from functools import cache
from typing import Any
from unittest.mock import patch

from packaging.markers import default_environment

from pathwise.eventloop import Deadlock
from pathwise.messages import Emit
from pathwise.protocol import Choice, Fetched, ResolveEvent, ResolveReply, ResolveRequest, Wanted

_fetched: dict[str, Fetched] = {}


class _Unmet(Exception):
    """The message says why, and what to do."""


class _ChooseAgain(Exception):
    """A later requirement rules out a version that was chosen freely."""


@cache
def _micropip() -> Any:
    """It is imported as outside Pyodide, where it leaves JavaScript alone."""
    core = sys.modules.pop("_pyodide_core")
    try:
        return importlib.import_module("micropip.transaction")
    finally:
        sys.modules["_pyodide_core"] = core


class _Resolution:
    """One try of micropip's transaction. It also serves as that one's way to the network."""

    def __init__(self, request: ResolveRequest, limits: dict[str, set[str]]) -> None:
        self.request = request
        self.limits = limits
        """Each specifier that has been met for a name, in this try or an earlier one."""
        self.wanted: list[Wanted] = []
        self.places: dict[str, int] = {}
        self.names: dict[str, str] = {}
        """The package that each wheel's address is of."""
        self.transaction = _micropip().Transaction(
            self,
            ctx=dict(default_environment()),
            ctx_extras=[],
            keep_going=False,
            deps=not request["isAlone"],
            pre=False,
            fetch_kwargs={},
            index_urls=[(request["index"] or "PYPI").rstrip("/")],
        )
        self.transaction.search_pyodide_lock_first = True

    async def _fetch(self, url: str) -> Fetched:
        if url not in _fetched:
            self.wanted.append(
                {"url": url, "name": self.names.get(url) or url.rstrip("/").rpartition("/")[2]}
            )
            await asyncio.Future()
        return _fetched[url]

    async def fetch_bytes(self, url: str, _options: object) -> bytes:
        if (content := (await self._fetch(url))["base64"]) is None:
            raise _Unmet(
                f"The index lists a wheel of {self.names.get(url)} that is not there. Try again later."
            )
        return binascii.a2b_base64(content)

    async def fetch_string_and_headers(self, url: str, options: object) -> tuple[str, dict[str, str]]:
        return (await self.fetch_bytes(url, options)).decode(), {"content-type": _fetched[url]["contentType"]}

    def _is_met(self, requirement: Any, allow_reinstall: bool = False) -> tuple[bool, str]:
        name, specifier = requirement.name, requirement.specifier
        if name in self.request["builtIn"]:
            return True, ""
        limits = self.limits.setdefault(name, set())
        is_new = str(specifier) not in limits
        limits.add(str(specifier))
        fixed = {each["name"]: each["version"] for each in self.request["known"][: self.request["fixed"]]}
        chosen = self.transaction.locked.get(name)
        version = chosen.version if chosen else fixed.get(name)
        if version is None or specifier.contains(version, prereleases=True):
            return chosen is not None, version or ""
        if name in fixed:
            raise _Unmet(
                f"{name}{specifier} is needed, but {name} {version} is installed. "
                "Remove that one, or ask for versions that agree."
            )
        if is_new:
            raise _ChooseAgain
        raise self._conflict(name)

    def _conflict(self, name: str) -> _Unmet:
        wishes = " and ".join(sorted(name + each for each in self.limits[name] if each))
        return _Unmet(f"The versions conflict: nothing meets both {wishes}. Ask for versions that agree.")

    def _narrowed(self, requirement: Any) -> Any:
        return type(requirement)(
            f"{requirement.name}[{','.join(requirement.extras)}]{','.join(filter(None, self.limits[requirement.name]))}"
        )

    async def _take_known(self, requirement: Any) -> bool:
        specifier = self._narrowed(requirement).specifier
        for place, each in enumerate(self.request["known"]):
            # Only a wheel's own metadata lists its extras.
            is_whole = place < self.request["fixed"] or not requirement.extras
            if (
                each["name"] == requirement.name
                and is_whole
                and specifier.contains(each["version"], prereleases=True)
            ):
                self.places[each["name"]] = place
                self.transaction.locked[each["name"]] = _micropip().PackageMetadata(
                    each["name"], each["version"]
                )
                await self.transaction.gather_requirements(
                    [] if self.request["isAlone"] else each["requires"]
                )
                return True
        return False

    async def _take_from_index(self, requirement: Any) -> None:
        micropip, name = _micropip(), requirement.name
        try:
            listing = await micropip.package_index.query_package(
                name, self.transaction.index_urls, compat_layer=self
            )
        except ValueError:
            raise _Unmet(
                f"The index has no package named {name}. Check its spelling, or add its files."
            ) from None
        if self._is_met(requirement)[0]:
            return
        narrowed = self._narrowed(requirement)
        try:
            wheel = micropip.find_wheel(listing, narrowed)
        except ValueError:
            if len(self.limits[name] - {""}) > 1:
                raise self._conflict(name) from None
            raise _Unmet(
                f"{name}{narrowed.specifier} has no wheel that can run here: it must be pure Python, or built for "
                "WebAssembly. Try another version, or use a stand-in for it."
            ) from None
        wheel.core_metadata, self.names[wheel.url] = None, name
        try:
            await self.transaction.add_wheel(wheel, requirement.extras)
        except KeyError:
            raise _Unmet(
                f"{name} has no extra {' or '.join(sorted(requirement.extras))}. Check its spelling."
            ) from None

    def run(self) -> list[Choice]:
        steps = {
            "check_version_satisfied": self._is_met,
            "_add_requirement_from_pyodide_lock": self._take_known,
            "_add_requirement_from_package_index": self._take_from_index,
            "add_requirement_from_url": _refuse_address,
        }
        with patch.multiple(self.transaction, **steps), suppress(Deadlock):  # type: ignore[call-overload]
            asyncio.run(self.transaction.gather_requirements(self.request["requirements"]))
        chosen: list[Choice] = [{"place": place} for place in self.places.values()]
        # A wheel comes after those that it needs, and the user would look for it first.
        for each in reversed(self.transaction.wheels):
            chosen.append({"url": each.url, "file": each.filename, "sha256": each.sha256})
        return chosen


async def _refuse_address(url: str, extras: object = None) -> None:
    raise _Unmet(f"A package needs {url}, which is on no index. Download that wheel, and add it yourself.")


def resolve(request: ResolveRequest, _emit: Emit[ResolveEvent]) -> ResolveReply:
    if not request["fetched"]:
        _fetched.clear()
    _fetched.update({each["url"]: each for each in request["fetched"]})
    limits: dict[str, set[str]] = {}
    while True:
        resolution = _Resolution(request, limits)
        try:
            chosen = resolution.run()
        except _ChooseAgain:
            continue
        except (_Unmet, ValueError) as error:
            return {"problem": str(error), "wanted": [], "chosen": []}
        return {"problem": None, "wanted": resolution.wanted, "chosen": chosen}
