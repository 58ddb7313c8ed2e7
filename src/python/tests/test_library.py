import importlib
import pathlib
import unittest

import pytest

from pathwise import library


@pytest.fixture
def changes():
    """Those since the test began, since pytest itself patches a few names while it runs."""
    before = set(library.changes())
    return lambda: sorted(set(library.changes()) - before)


@pytest.mark.parametrize(
    "name",
    [
        "json.dumps",
        "json.open",
        "json.encoder.INFINITY",
        "pathlib.PosixPath.exists",
        # Nothing has imported it before this test.
        "netrc.netrc._parse",
    ],
)
def test_a_name_that_is_replaced_or_hidden_is_noticed_until_it_is_put_back(name, changes):
    with pytest.MonkeyPatch.context() as patcher:
        patcher.setattr(name, print, raising=False)
        assert changes() == [name]
    assert changes() == []


def test_a_deleted_name_is_noticed(monkeypatch, changes):
    monkeypatch.delattr(pathlib.Path, "touch")
    assert changes() == ["pathlib.Path.touch"]


def test_a_reload_is_noticed(changes):
    module = importlib.import_module("colorsys")
    before = dict(vars(module))
    importlib.reload(module)
    noticed = changes()
    vars(module).update(before)
    assert "colorsys.rgb_to_hls" in noticed


def test_what_a_module_sets_up_on_first_use_is_no_change(changes):
    assert unittest.IsolatedAsyncioTestCase and "a".encode("cp1252")
    importlib.import_module("encodings.ascii")
    importlib.import_module("base64").b32encode(b"a")
    assert changes() == []
