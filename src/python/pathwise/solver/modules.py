"""Several imports of the user's files side by side, each rewritten in its own way."""

import ast
import importlib
import marshal
import sys
import warnings
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, chdir, contextmanager, nullcontext, suppress
from dataclasses import dataclass, field
from pathlib import Path
from types import CodeType, ModuleType
from typing import cast

from pathwise import deadline
from pathwise.folders import COMPILED, ROOT
from pathwise.probes.loader import replacing
from pathwise.project import forget_modules, own_modules
from pathwise.solver import audit
from pathwise.syntax import room_for_deep_trees

STAND_IN_HOME = "stand_ins"
_IMPORT_SECONDS = 10

Rewrite = Callable[[ast.Module, str], None]


@room_for_deep_trees()
def _compile(path: str, text: str, rewrite: Rewrite) -> CodeType:
    with warnings.catch_warnings(action="ignore"):
        tree = ast.parse(text, path)
        rewrite(tree, path)
        return compile(ast.fix_missing_locations(tree), path, "exec", dont_inherit=True)


def _compile_once(path: str, text: str, rewrite: Rewrite) -> CodeType:
    """The code is cached in a file, since nothing in memory outlasts a request. Each path has only its latest text."""
    kept = Path(COMPILED, rewrite.__name__, path.lstrip("/"))
    with suppress(OSError, ValueError, EOFError):
        old_text, code = marshal.loads(kept.read_bytes())
        if old_text == text:
            return cast(CodeType, code)
    code = _compile(path, text, rewrite)
    with suppress(OSError, ValueError):
        kept.parent.mkdir(parents=True, exist_ok=True)
        kept.write_bytes(marshal.dumps((text, code)))
    return code


def as_written(_tree: ast.Module, _path: str) -> None:
    pass


@dataclass(eq=False)
class InstrumentedImport:
    """One import of the user's files, rewritten by `rewrite`. Only the active one is in `sys.modules`."""

    rewrite: Rewrite
    stand_ins: str
    is_pure: bool = False
    """Rewriting has no other effect, so its result can serve later requests."""
    importing: Callable[[], AbstractContextManager[object]] = nullcontext
    before_import: Callable[[str], None] = lambda _path: None
    modules: dict[str, ModuleType] = field(default_factory=dict)

    def _code_for(self, path: str) -> CodeType | None:
        if not path.startswith(f"{ROOT}/"):
            return None
        self.before_import(path)
        compiler = _compile_once if self.is_pure else _compile
        with audit.observing(None):
            return compiler(path, Path(path).read_text(encoding="utf-8"), self.rewrite)

    @contextmanager
    def active(self) -> Iterator[None]:
        outer = own_modules()
        forget_modules()
        sys.modules.update(self.modules)
        try:
            with replacing(self._code_for):
                yield
        finally:
            self.modules = own_modules()
            forget_modules()
            sys.modules.update(outer)

    def load(self, name: str) -> ModuleType:
        """Call it while this import is active. As under pytest, the import root is the working directory."""
        with deadline.limit(_IMPORT_SECONDS), chdir(sys.path[0]), self.importing():
            if not own_modules():
                exec(self.stand_ins, {"__name__": STAND_IN_HOME})
            return importlib.import_module(name)
