"""What one input needs from the machine, and the first lines of a test that provide it."""

import inspect
import logging
import os
import sys
from dataclasses import dataclass, field
from types import CodeType
from typing import Any

from pathwise.solver.audit import ARGV
from pathwise.solver.hermetic.overrides import LOGGING, AttributePath, Override, follow, scratch_name
from pathwise.solver.side_effects import SideEffectGuard, is_within
from pathwise.solver.writing.literals import bracketed, quoted
from pathwise.solver.writing.script import Script

_FOLDER_VARIABLES = frozenset(("HOME", "USERPROFILE", "APPDATA", "LOCALAPPDATA", "TMPDIR"))
_FROM_THE_ZONE = frozenset(("timezone", "altzone", "daylight", "tzname"))
_MAX_UNSET = 2


@dataclass
class Needs:
    """All that one input asked of the machine."""

    overrides: list[Override]
    environment: dict[str, str]
    """What importing the files has set."""
    guard: SideEffectGuard = field(default_factory=SideEffectGuard)
    reads_local_time: bool = False
    ran: dict[CodeType, dict[str, Any]] = field(default_factory=dict)
    """The user's code that ran, with its globals."""

    def mentions(self, module: str | None, name: str) -> bool:
        """Whether the code that ran uses the name, as a global of that module or as any attribute."""
        return any(
            name in code.co_names and (module in (None, names.get("__name__")) or name not in names)
            for code, names in self.ran.items()
        )

    def reads(self, override: Override) -> bool:
        if override.module == "logging":
            return any(self.mentions(None, name) for name in LOGGING)
        attributes = [name for is_key, name in override.route if not is_key]
        if attributes[-1].endswith("defaults__"):
            targets = [os.path.join(self.guard.folder, scratch_name(each)) for each in override.places]
            function = follow(
                sys.modules[override.module], override.route[: override.route.index((False, attributes[-1]))]
            )
            # A dataclass's `__init__` has no source, so it is never seen to run.
            has_run = function.__code__.co_filename == "<string>" or any(
                code.co_name == attributes[-2] for code in self.ran
            )
            return has_run and any(
                is_within(place, os.path.normpath(target)) and not self.guard.is_given(place)
                for place in self.guard.touched
                for target in targets
            )
        if (
            override.is_key
            and not override.places
            and not any(override.name in code.co_consts for code in self.ran)
        ):
            return False
        if override.is_cache and not self.needs_scratch_folders:
            return False
        return self.mentions(override.module if len(attributes) == 1 else None, attributes[-1])

    @property
    def needs_scratch_folders(self) -> bool:
        guard = self.guard
        return (
            guard.touched_files
            or guard.uses_whole_environment
            or not _FOLDER_VARIABLES.isdisjoint(guard.variables)
            or self.mentions(None, "gettempdir")
        )

    @property
    def needs_utc(self) -> bool:
        return (
            self.reads_local_time
            or ("TZ" in self.guard.variables and not self.guard.uses_whole_environment)
            or any(
                "time" in code.co_names
                and inspect.ismodule(names.get("time"))
                and not _FROM_THE_ZONE.isdisjoint(code.co_names)
                and "datetime" not in code.co_names
                for code, names in self.ran.items()
            )
        )


def _write_route(start: str, route: AttributePath) -> str:
    return start + "".join(f"[{quoted(name)}]" if is_key else f".{name}" for is_key, name in route)


def _write_override(override: Override, script: Script) -> str:
    module = script.name_of(sys.modules[override.module])
    owner = _write_route(module, override.route[:-1])
    source = override.write(_write_route(module, override.route), script.name_of)
    if override.places:
        script.fixture("tmp_path")
    if override.is_frozen:
        owner += ".__dict__"
    method = "setitem" if override.is_key or override.is_frozen else "setattr"
    return script.monkeypatch(method, owner, quoted(override.name), source)


def _write_variables(needs: Needs, script: Script, set_later: set[str]) -> None:
    read = [name for name in needs.guard.variables if name not in {"TZ", *_FOLDER_VARIABLES, *set_later}]
    unset = [name for name in read if name not in needs.environment]
    if needs.guard.uses_whole_environment or len(unset) > _MAX_UNSET:
        script.fixture("empty_environment")
    else:
        script.lines += [script.monkeypatch("delenv", quoted(name), "raising=False") for name in unset]
    for name in read:
        if name in needs.environment:
            script.lines.append(script.monkeypatch("setenv", quoted(name), quoted(needs.environment[name])))


def write_isolation(needs: Needs, script: Script, variables: set[str], patched: set[tuple[str, str]]) -> None:
    """`variables` and `patched` are what the test goes on to set for its own reasons."""
    if needs.needs_utc:
        script.fixture("utc_time_zone")
    if needs.needs_scratch_folders:
        script.fixture("scratch_folders")
        script.fixture("tmp_path")
    _write_variables(needs, script, variables)
    for write_making in needs.guard.supplied:
        write_making(script)
    for override in filter(needs.reads, needs.overrides):
        if (getattr(override.owner, "__name__", ""), override.name) not in patched:
            script.lines.append(_write_override(override, script))
    for name, had_handlers in sorted(needs.guard.loggers.items()):
        logger = f"{script.name_of(logging)}.getLogger({'' if name == 'root' else quoted(name)})"
        handlers = f"{logger}.handlers[:]" if had_handlers else "[]"
        script.lines.append(script.monkeypatch("setattr", logger, '"handlers"', handlers))
    if needs.guard.reads_command_line and ("sys", "argv") not in patched:
        arguments = bracketed(list, [quoted(each) for each in ARGV])
        script.lines.append(script.monkeypatch("setattr", script.name_of(sys), '"argv"', arguments))
    for name in needs.guard.missing_modules:
        script.lines.append(
            script.monkeypatch("setitem", f"{script.name_of(sys)}.modules", quoted(name), "None")
        )
