import { expect, test } from "vitest";
import { fixture } from "../../../test/core";
import { inFolder, nativePython, runNative } from "../../../test/native";
import { generated, TESTS } from "../../../test/solving";

const BRIEFLY = { pathsOnly: true, stallLimit: 800, tellingWork: 5000 };
const GATEWAY = fixture("projects/gateway.py");

test("in a library, a branch that no real input reaches gets a test with mocks, and no other does", async () => {
  const { text, run, source } = await generated(GATEWAY, BRIEFLY);
  expect([run.coverage.missed, run.coverage.missedBranches]).toEqual([[], []]);
  expect(text).toContain('monkeypatch.setattr(subject, "is_licensed", ');
  expect(text).toMatch(/"registry",\s+SimpleNamespace\(find=Mock\(/);
  expect(text).toContain("link = object.__new__(Link)");
  expect(text).toContain('monkeypatch.setattr(Link, "is_up", ');
  expect(text).toContain("FakeView.prefix = ");
  expect(text).toContain('monkeypatch.setattr(subject, "USES_TLS", True)');
  expect(text).toContain("admits(EVERYONE)");
  expect(text).toMatch(/class Sample:\n(.*\n)? +\w+: list\[\w+\]/);
  expect(text).toMatch(/Headers\(\[.+\]\)\.has\(".*"\) is True/);
  expect(text).toMatch(/def test_greet\w+\(\):\n.*\n +assert greet\(.*\) == "Unlicensed"/);
  expect(text).toMatch(/"""With mocks, covers the branch: .*"""\n.*"is_licensed"/);
  expect(text).not.toMatch(/"""With mocks.*\n +assert greet/);
  expect(text).not.toContain("Possible bug");
  if (!nativePython) return;
  const { output } = await inFolder({ "subject.py": source, [TESTS]: text }, (folder) =>
    runNative(folder, ["pytest", "-q"]),
  );
  expect(output).toMatch(new RegExp(`^${run.tests.length} passed`, "m"));
});

test("in a lone file, such a branch stays missed, unless the function cannot be called at all", async () => {
  const lone = GATEWAY.replace("__version__", "VERSION");
  expect((await generated(lone, { ...BRIEFLY, only: "greet" })).text).not.toContain("Welcome");
  expect((await generated(lone, { ...BRIEFLY, only: "Link.send" })).text).toContain('== "dropped"');
});

test("a file that adds a level of logging, and refuses to add it twice, gets tests", async () => {
  const source = `import logging
if hasattr(logging, "AUDIT") or hasattr(logging.Logger, "audit"):
    raise AttributeError("AUDIT is taken.")
logging.AUDIT, logging.Logger.audit = 25, lambda self, text: None
def level():
    logging.getLogger().audit("asked")
    return logging.AUDIT
`;
  expect((await generated(source, BRIEFLY)).text).toContain("assert level() == 25");
});

test("neither a standard stream nor a rare media type is asserted", async () => {
  const source = `import sys
from mimetypes import guess_type
class Prompt:
    def __init__(self):
        self.stream, self.rare, self.common = sys.stdin, guess_type("x.a")[0], guess_type("x.png")[0]
`;
  const { text } = await generated(source, BRIEFLY);
  expect(text).toContain('assert result.common == "image/png"');
  expect(text).not.toMatch(/TextIOWrapper|octet-stream/);
});

test("a call that takes hundreds of megabytes gets no test, and a note says why", async () => {
  const { text, notes } = await generated("def f():\n    return len(bytes(300 * 2**20))\n", BRIEFLY);
  expect([text, notes]).toEqual(["", [expect.stringContaining("takes over 256 MB of memory")]]);
});

test("neither a limit nor a member of an enum is changed to reach a branch", async () => {
  const source = `import enum
__all__, LIMIT = ["Size"], 5
class Size(enum.Enum):
    SMALL = 1
    def is_big(self): return False
    def fits(self, n: int):
        if self.is_big() or LIMIT < n < 3:
            return "never"
        return "no"
`;
  const { text } = await generated(source, { ...BRIEFLY, only: "Size.fits" });
  expect(text).toContain('== "no"');
  expect(text).not.toContain('== "never"');
});
