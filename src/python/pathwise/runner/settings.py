"""Gives pytest the project's own settings, but for those that cannot hold in the sandbox."""

import os
from collections.abc import Generator
from glob import glob

import pytest

from pathwise.folders import ROOT, SCRATCH
from pathwise.packages import site
from pathwise.protocol import TestFile

_CONFIG_FILES = ("pytest.toml", "pytest.ini", "pyproject.toml", "tox.ini", "setup.cfg")
_UNUSED_PLUGINS = (
    "stepwise",
    "faulthandler",
    "junitxml",
    "pastebin",
    "threadexception",
    "unraisableexception",
)
_ONLY_FOR_PROJECTS = ("cacheprovider", "doctest")
_LENIENT = (
    "--maxfail=0",
    "-orequired_plugins=",
    "-ostrict_config=false",
    "-ostrict_markers=false",
    "-olog_cli=false",
    f"-ocache_dir={SCRATCH}/cache",
    "-Wignore::pytest.PytestConfigWarning",
    "-Wignore::pytest.PytestUnknownMarkWarning",
)
"""A project may name plugins that are not here, and every test is to get a result."""

MAIN_FILE = pytest.StashKey[str]()


def name_of(node: pytest.Item | pytest.Collector) -> str:
    """A test of the test file goes by its own name, and one of the project's suite by its file's path too."""
    inside = node.nodeid.partition("::")[2]
    if str(node.path) == node.config.stash[MAIN_FILE]:
        return inside
    return os.path.relpath(node.path, ROOT) + (inside and f"::{inside}")


class Settings:
    """A plugin that says what is collected."""

    def __init__(self, request: TestFile) -> None:
        project = request["project"]
        self.main = f"{ROOT}/{request['tests']}"
        self.suite = [os.path.normpath(f"{ROOT}/{each}") for each in project.get("suite", [])]
        self.finds_all = "" in project.get("suite", [])
        self.paths = [self.main] if os.path.isfile(self.main) or not self.suite else []
        folders = [
            os.path.dirname(each) if os.path.isfile(each) else each for each in self.suite or self.paths
        ]
        inner = f"{ROOT}/{project['source']}" if self.finds_all else os.path.commonpath(folders) + "/"
        settings = [
            f"{ROOT}/{file['path']}"
            for file in project["files"]
            if os.path.basename(file["path"]) in _CONFIG_FILES
        ]
        above = [folder for each in settings if inner.startswith((folder := os.path.dirname(each)) + "/")]
        self.top = max(above, key=len, default=None)
        """The nearest folder that has settings. At home pytest is started there."""
        if self.finds_all:
            self.suite = [self.top or ROOT]

    def arguments(self) -> list[str]:
        is_project = bool(self.top or self.suite)
        unused = _UNUSED_PLUGINS if is_project else (*_UNUSED_PLUGINS, *_ONLY_FOR_PROJECTS)
        return [
            *self.paths,
            *self.suite,
            *([] if self.top else [f"--rootdir={ROOT}", "--config-file=/dev/null"]),
            *(_LENIENT if is_project else []),
            *(["--continue-on-collection-errors"] if self.suite else []),
            f"--confcutdir={ROOT}",
            f"--basetemp={SCRATCH}/pytest",
            "--disable-plugin-autoload",
            # A plugin is imported ahead of the run, and so is too late to be rewritten.
            "-Wignore::pytest.PytestAssertRewriteWarning",
            *(f"-p{name}" for name in site.plugins()),
            *(f"-pno:{name}" for name in unused),
        ]

    @pytest.hookimpl(wrapper=True, tryfirst=True)
    def pytest_load_initial_conftests(
        self, parser: pytest.Parser, args: list[str]
    ) -> Generator[None, object, object]:
        """Drops the options of plugins that are not here, such as `--cov`."""
        loaded = yield
        unknown = parser.parse_known_and_unknown_args(args)[1]
        args[:] = [each for each in args if each not in unknown]
        return loaded

    @pytest.hookimpl(tryfirst=True)
    def pytest_configure(self, config: pytest.Config) -> None:
        config.stash[MAIN_FILE] = self.main
        patterns = config.getini("testpaths") if self.finds_all else []
        listed = [
            path for each in patterns for path in sorted(glob(str(config.rootpath / each), recursive=True))
        ]
        # The value of a dropped option would pass for a path.
        config.args = [*self.paths, *(listed or self.suite)]
