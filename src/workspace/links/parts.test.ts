import { readdirSync } from "node:fs";
import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { fixture, parse, projectOf } from "../../../test/core";
import { bindingDigest } from "../../races/search/revision";
import { newWorkspace, readWorkspace, type Workspace } from "../schema";
import { linkPartsOf } from "./contents";
import { fromFragment, toFragment } from "./link";
import { defaultParts, withParts } from "./parts";

const stored = (name: string): Workspace => readWorkspace(fixture(`version-1/${name}`), "file");
const FROZEN = readdirSync("fixtures/version-1")
  .filter((name) => name.endsWith(".pathwise.json"))
  .map(stored);

function workspaceOf(texts: Record<string, string>, focal?: string): Workspace {
  const { files, source } = projectOf(texts);
  return newWorkspace(files, source, focal);
}

const usual = (whole: Workspace): Workspace => withParts(parse, whole, defaultParts(parse, whole).needed);
const namesIn = (whole: Workspace): string[] => linkPartsOf(usual(whole)).map(({ name }) => name);

describe("from Paths", () => {
  const PACKAGE = {
    "shop/__init__.py": "",
    "shop/rates.py": "",
    "shop/local_settings.py": 'KEY = "hunter2"',
    "shop/data/rates.json": "{}",
    "shop/old/rates.json": "{}",
    "shop/gcp.json": '{"private_key": "x"}',
    "shop/server.pem": "x",
  };
  const extrasFor = (code: string): string[] =>
    namesIn(
      workspaceOf({ "shop/fees.py": `${code}\ndef fee():\n    return helper()\n`, ...PACKAGE }, "fee"),
    ).slice(2);

  it.each([
    ["from . import rates", ["shop/rates.py"]],
    ["def helper():\n    import shop.rates", ["shop/rates.py"]],
    ['importlib.import_module("shop.rates")', ["shop/rates.py"]],
    ["class Table:\n    from . import rates", ["shop/rates.py"]],
    ["try:\n    from . import rates\nexcept ImportError:\n    pass", ["shop/rates.py"]],
    ["from . import local_settings", ["shop/local_settings.py"]],
    ['def helper():\n    return HERE / "data" / "rates.json"', ["shop/data/rates.json"]],
    ['def other(path="data/rates.json"):\n    pass', ["shop/data/rates.json"]],
  ])("%j brings %j", (code, paths) => {
    expect(extrasFor(code)).toEqual(paths);
  });

  it.each([
    "",
    'def deploy():\n    from . import local_settings\n    open("data/rates.json")',
    'if __name__ == "__main__":\n    from . import local_settings',
    "if TYPE_CHECKING:\n    from . import local_settings",
    "try:\n    from .local_settings import *\nexcept ImportError:\n    pass",
    '"""data/rates.json"""\n# import shop.rates',
    'KEYS = ["gcp.json", "server.pem"]',
  ])("%j brings nothing", (code) => {
    expect(extrasFor(code)).toEqual([]);
  });

  it("follows imports and tests, and takes no other file's tests", () => {
    const files = {
      "m.py": "from a import first\ndef f():\n    return first()",
      "a.py": "def first():\n    import b\ndef second():\n    import c",
      "b.py": "open('rates.csv')",
      "c.py": "",
      "rates.csv": "1",
      "test_m.py": "import helpers",
      "helpers.py": "",
      "conftest.py": "",
      "test_a.py": "",
    };
    expect(namesIn(workspaceOf(files, "f"))).toEqual(
      Object.keys(files).filter((path) => !/^(c|test_a)\./.test(path)),
    );
  });

  it("holds no net and no experiment", () => {
    const experiment = FROZEN.find((each) => each.experiment)?.experiment;
    const whole = {
      ...stored("fees.pathwise.json"),
      nets: { documents: [{ text: "place p" }], open: 0 },
      experiment,
    };
    expect(experiment).toBeDefined();
    expect(usual(whole)).toEqual(stored("fees.pathwise.json"));
  });

  it("drops results with any file that they could quote", () => {
    const whole = stored("fees.pathwise.json");
    const { needed } = defaultParts(parse, whole);
    needed.delete("file test_fees.py");
    expect(withParts(parse, whole, needed).results).toBeUndefined();
  });
});

describe("from Nets", () => {
  const { files } = projectOf({ "mine.py": "import util", "util.py": "", "pool.py": "", "draft.py": "" });
  const binding = { adapter: "import pool as subject\n", subject: "mine.py", files };
  const [shown] = FROZEN.flatMap(({ nets }) => nets?.documents ?? []).flatMap(({ races }) =>
    races?.shown?.recording ? races.shown : [],
  );
  const wholeWith = (more: typeof files): Workspace => {
    const own = { ...binding, files: [...files, ...more] };
    const recording = shown?.recording && { ...shown.recording, revision: bindingDigest(own) };
    const races = { ...own, shown: shown && { ...shown, recording } };
    const documents = [{ text: "net first" }, { text: "net second", races }];
    return { ...stored("fees.pathwise.json"), view: "nets", nets: { documents, open: 1 } };
  };

  it("holds the net on show and what tests it, and no Python of Paths", () => {
    expect(namesIn(wholeWith([]))).toEqual(['The net "second"', "mine.py", "util.py"]);
    expect(JSON.stringify(usual(wholeWith([])))).not.toMatch(/fee|first/);
  });

  it("keeps a recorded run fresh, unless a file that it could quote has gone", () => {
    const recordingOf = (whole: Workspace) => usual(whole).nets?.documents[0]?.races?.shown?.recording;
    expect(recordingOf(wholeWith([]))?.revision).toBe(
      bindingDigest({ ...binding, files: files.slice(0, 2) }),
    );
    expect(recordingOf(wholeWith([{ path: "notes.txt", text: "x" }]))).toBeUndefined();
  });
});

it("holds an experiment with its subjects' files, and not the user's tests", () => {
  const [whole] = FROZEN.filter(({ experiment }) => experiment);
  if (!whole?.experiment) throw new Error("No frozen file has an experiment.");
  const { files } = projectOf({ "other.py": "x = 1", "test_other.py": "import other" });
  const subjects = new Set(whole.experiment.subjects.map(({ file }) => file));
  const shared = {
    ...whole,
    files: [...whole.files, ...files],
    source: "other.py",
    view: "experiment" as const,
  };
  expect(namesIn(shared)).toEqual(["The experiment", ...subjects]);
});

it("gives a link that opens, with no part that was not chosen, whatever is chosen in any view", () => {
  const wholes = fc
    .tuple(fc.constantFrom(...FROZEN), fc.constantFrom("paths", "nets", "experiment"))
    .map(([whole, view]): Workspace => ({ ...whole, view, exercise: undefined }));
  const cases = wholes.chain((whole) => fc.tuple(fc.constant(whole), fc.subarray(linkPartsOf(whole))));
  fc.assert(
    fc.property(cases, ([whole, parts]) => {
      const opened = fromFragment(toFragment(withParts(parse, whole, new Set(parts.map(({ id }) => id)))));
      expect(parts.map(({ name }) => name)).toEqual(
        expect.arrayContaining(linkPartsOf(opened).map(({ name }) => name)),
      );
    }),
    { seed: 1, numRuns: 100 },
  );
});

it("gives a student's work without their name, or what they made beside it", () => {
  const whole = { ...stored("student.pathwise.json"), nets: { documents: [{ text: "net mine" }], open: 0 } };
  expect(whole.exercise?.student).toBeDefined();
  expect(usual(whole)).toMatchObject({
    files: whole.files,
    nets: undefined,
    exercise: { work: whole.exercise?.work, student: undefined },
  });
});
