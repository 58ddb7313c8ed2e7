"""A native host for the package: a scratch root, a clock, and isolation by `fork`."""

import json
import os
import signal
import tempfile
import time
import traceback

import pytest

_root = tempfile.TemporaryDirectory(prefix="pathwise-root-")
os.environ["PATHWISE_DISPOSABLE_ROOT"] = _root.name

from pathwise import api, clock, deadline, folders, isolation  # noqa: E402

_TICK_SECONDS = 0.02


class NativeClock:
    """It follows the variable TZ, and cannot be put ahead."""

    def setZone(self, minutes_east):
        time.tzset()

    def setSecondsAhead(self, seconds):
        pass

    def zoneReads(self):
        return 0


def _in_child(work):
    reader, writer = os.pipe()
    if (child := os.fork()) == 0:
        status = 1
        try:
            deadline.install()
            signal.setitimer(signal.ITIMER_REAL, _TICK_SECONDS, _TICK_SECONDS)
            try:
                answer, status = work(), 0
            except BaseException:
                answer = traceback.format_exc()
            with open(writer, "w", encoding="utf-8") as pipe:
                pipe.write(answer)
        finally:
            os._exit(status)
    os.close(writer)
    with open(reader, encoding="utf-8") as pipe:
        answer = pipe.read()
    assert os.waitpid(child, 0)[1] == 0, answer
    return answer


def pytest_configure():
    for folder in (folders.ROOT, folders.HOME, folders.TEMPORARY, folders.COMPILED):
        folders.empty(folder)
    os.environ.update(HOME=folders.HOME, TMPDIR=folders.TMP)
    clock.host = NativeClock()
    isolation.install(_in_child, lambda: False)


def pytest_unconfigure():
    _root.cleanup()


@pytest.fixture
def project_of():
    """Describes a project, from its files' texts by their paths. The first is the source."""

    def describe(files):
        source = next(iter(files))
        return {
            "files": [{"path": path, "text": text} for path, text in files.items()],
            "source": source,
            "module": source.removesuffix(".py").replace("/", "."),
            "importRoots": [""],
        }

    return describe


@pytest.fixture
def ask(tmp_path):
    """Makes a request as the host does, in a child process. Gives the reply and the events."""

    def request(op, **fields):
        with open(tmp_path / "events", "w+", encoding="utf-8") as log:
            text = json.dumps({"op": op, **fields})
            reply = _in_child(lambda: api.handle(text, lambda event: print(event, file=log, flush=True)))
            log.seek(0)
            return json.loads(reply), [json.loads(line) for line in log]

    return request
