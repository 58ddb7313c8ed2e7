import { expect, test } from "vitest";
import { parse, projectOf, sandbox } from "../../../test/core";
import { mutantsOf } from "../mutation/mutants";
import { runMutants } from "../mutation/run";

/** Whether the file's last call, which is in its last function, gets no mutants. */
function isLeftAlone(text: string): boolean {
  const module = parse(text);
  const line = text.split("\n").length;
  return !mutantsOf(module, module.functions.at(-1)).some((mutant) => mutant.line === line);
}

test.each([
  "import logging\ndef f():\n logging.info('a')",
  "import warnings as w\ndef f():\n w.warn('a')",
  "from warnings import warn\ndef f():\n warn('a')",
  "import logging\naudit = logging.getLogger()\ndef f():\n audit.info('a')",
  "import logging\ndef f():\n logging.getLogger(__name__).info('a')",
  "from loguru import logger\ndef f():\n logger.bind(a=1).success('a')",
  "from .app import log\ndef f():\n log.debug('a')",
  "logger = set_up()\ndef f():\n logger.debug('a')",
  "def f(logger):\n logger.error('a')",
  "def f(out: logging.Logger | None):\n out.error('a')",
  "class A:\n def __init__(self, log=None):\n  self.out = log or getLogger()\n def f(self):\n  self.out.info('a')",
  "class A(B):\n def f(self):\n  self._logger.warning('a')",
  "import warnings\ndef g(warnings): pass\ndef f():\n warnings.warn('a')",
])("%j logs", (text) => expect(isLeftAlone(text)).toBe(true));

test.each([
  "def f(warnings):\n warnings.append('a')",
  "import warnings\ndef f(warnings):\n warnings.append('a')",
  "import warnings\ndef f():\n warnings = []\n warnings.append('a')",
  "def f(warnings):\n warnings.warn('a')",
  "log = []\ndef f():\n log.append('a')",
  "from .state import log\ndef f():\n log.append('a')",
  "def f(self):\n self.audit_log.add('a')",
  "def f(log):\n log.write('a')",
  "def f(log: Report):\n log.error('a')",
  "def f():\n log = Report()\n log.error('a')",
  "class Report:\n def error(self, text): pass\ndef f(log):\n log.error('a')",
  "class A:\n def __init__(self):\n  self.log = Report()\n def f(self):\n  self.log.info('a')",
  "def f(catalog):\n catalog.info('a')",
  "def f(a):\n a = a\n a.info('a')",
])("%j does not log", (text) => expect(isLeftAlone(text)).toBe(false));

test("tests that only count a list of warnings leave a survivor", async () => {
  const source =
    'def check(age, warnings):\n    if age < 18:\n        warnings.append("minor")\n    return warnings\n';
  const tests =
    "from subject import check\ndef test_lengths():\n    assert check(18, []) == []\n    assert len(check(17, [])) == 1\n";
  const module = parse(source);
  const mutants = mutantsOf(module, module.functions[0]);
  const project = projectOf({ "subject.py": source, "test_subject.py": tests });
  const kills = await runMutants(sandbox, project, "test_subject.py", mutants, { tests: ["test_lengths"] });
  expect(mutants.filter((_, index) => !kills[index]).map(({ after }) => after)).toEqual([
    'warnings.append("")',
  ]);
});
