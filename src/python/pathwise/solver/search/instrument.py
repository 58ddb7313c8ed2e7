"""Compiles the user's files for the search: with probes in the source, and comparisons logged everywhere."""

import ast
from types import CodeType
from typing import Any

from pathwise.file_cache import remembered
from pathwise.probes.signals import SignalTable
from pathwise.probes.statements import add_probes, add_script_probes
from pathwise.solver.modules import compile_rewritten
from pathwise.solver.search.comparisons import LogComparisons, Sites


class Instrumenter:
    def __init__(self, source: str, sites: Sites) -> None:
        self.source = source
        self.sites = sites
        self.is_script = False
        """The top level is what is searched, so it gets probes too."""
        self.codes: dict[str, CodeType] = {}
        """By path. A file may be loaded again, and its sites must keep their numbers."""
        self.table = SignalTable([])
        self.sites_by_signal: dict[int, set[int]] = {}
        """For each signal of a decision, the sites in its condition."""

    def _compile(self, path: str, text: str) -> tuple[CodeType, dict[str, Any]]:
        sites, tables = Sites(first=len(self.sites.operators)), [SignalTable([])]
        sites.reports_last_operand = self.sites.reports_last_operand

        def rewrite(tree: ast.Module) -> None:
            if path == self.source:
                tables.append(add_probes(tree, text, sites))
            is_script = self.is_script and path == self.source
            if is_script:
                add_script_probes(tree, tables[-1], sites)
            LogComparisons(sites, in_function=is_script).visit(tree)

        code, table = compile_rewritten(path, text, rewrite), tables[-1]
        return code, {
            "operators": sites.operators,
            "lines": sites.lines if path == self.source else [0] * len(sites.lines),
            "sites_by_signal": sites.by_signal,
            "names": table.names,
            "reraises": table.reraises,
            "by_function": {line: (each.start, each.stop) for line, each in table.by_function.items()},
        }

    def compile(self, path: str) -> CodeType:
        if path not in self.codes:
            self.codes[path] = self._load(path)
        return self.codes[path]

    def _load(self, path: str) -> CodeType:
        options = (
            path == self.source,
            self.is_script,
            len(self.sites.operators),
            self.sites.reports_last_operand,
        )
        code, found = remembered("probed", path, lambda text: self._compile(path, text), *options)
        self.sites.operators += found["operators"]
        self.sites.lines += found["lines"]
        if path == self.source:
            by_function = {line: range(*ends) for line, ends in found["by_function"].items()}
            self.table = SignalTable([], found["names"], reraises=found["reraises"], by_function=by_function)
            self.sites_by_signal = found["sites_by_signal"]
        return code
