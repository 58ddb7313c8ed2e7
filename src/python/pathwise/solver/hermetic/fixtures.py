"""The fixtures that are copied into a test file. They are a test's, so they have no annotations."""

import contextlib
import io
import os
import runpy
import sys
import tempfile
import time

import pytest


def utc_time_zone():
    """Makes UTC the local time zone."""
    if not hasattr(time, "tzset"):
        pytest.skip("This system cannot change its time zone.")
    with pytest.MonkeyPatch.context() as monkeypatch:
        monkeypatch.setenv("TZ", "UTC")
        time.tzset()
        yield
    time.tzset()


def empty_environment(monkeypatch):
    """Hides this machine's environment variables, and drops those that the test sets."""
    for name in os.environ.keys() - {"TZ"}:
        monkeypatch.delenv(name)
    yield
    for name in os.environ.keys() - {"TZ"}:
        del os.environ[name]


def scratch_folders(monkeypatch, tmp_path):
    """Makes tmp_path the working, home and temporary folder, so that no real file is touched."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    for name in ("HOME", "USERPROFILE", "APPDATA", "LOCALAPPDATA", "TMPDIR"):
        monkeypatch.setenv(name, str(tmp_path))


def exit_stack():
    """What a test enters through it lasts until the test ends."""
    with contextlib.ExitStack() as stack:
        yield stack


def line_limit():
    """Fails the test after a million lines, so that an endless loop does not hang it."""
    lines = iter(range(1_000_000))

    def count(frame, event, argument):
        if next(lines, None) is None:
            pytest.fail("It does not end.")
        return count

    before = sys.gettrace()
    sys.settrace(count)
    yield
    sys.settrace(before)


def run_script(monkeypatch):
    """Runs a file as a program, with these arguments and these lines on its input, and gives its exit status."""

    def run(module, *arguments, typed=()):
        monkeypatch.setattr(sys, "argv", [f"{module}.py", *arguments])
        monkeypatch.setattr(sys, "stdin", io.StringIO("".join(f"{line}\n" for line in typed)))
        try:
            runpy.run_module(module, run_name="__main__")
        except SystemExit as stop:
            if stop.code is None or isinstance(stop.code, int):
                return stop.code or 0
            print(stop.code, file=sys.stderr)
            return 1
        return 0

    return run
