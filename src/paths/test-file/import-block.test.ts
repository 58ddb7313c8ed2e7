import { expect, it } from "vitest";
import { parse } from "../../../test/core";
import { updateImports } from "./import-block";

const BODY = "def test_a():\n    assert f(math.pi)\n";
const update = (text: string, add: string[], released: string[] = []): string =>
  updateImports(parse, text, { add, released: new Set(released), isLocal: (module) => module === "m" });

it("groups and merges imports below the docstring and __future__", () => {
  const head = '"""Doc."""\nfrom __future__ import annotations';
  expect(
    update(`${head}\nfrom m import g\n${BODY}`, ["from m import f", "import pytest", "import math"]),
  ).toBe(`${head}\n\nimport math\n\nimport pytest\n\nfrom m import f, g\n\n\n${BODY}`);
});

it("drops a released name only if nothing uses it", () => {
  expect(update(`import os\nfrom m import f, g\n${BODY}`, [], ["f", "g"])).toBe(
    `import os\nfrom m import f\n\n\n${BODY}`,
  );
});

it("only adds to imports that have comments", () => {
  const mine = "import zlib  # first\nimport os";
  expect(update(`${mine}\n${BODY}`, ["import math"], ["os"])).toBe(
    `import zlib  # first\nimport math\nimport os\n\n\n${BODY}`,
  );
});

it("changes nothing when all is there", () => {
  const text = `from m import f\nimport math\n${BODY}`;
  expect(update(text, ["import math"])).toBe(text);
});

it("puts a statement that is no import after them, once", () => {
  const add = ['m = importlib.import_module("a-b")', "import importlib"];
  const once = update(BODY, add);
  expect(once).toBe(`import importlib\n\n${add[0]}\n\n\n${BODY}`);
  expect(update(once, add)).toBe(once);
});

it.each([
  'import sys; sys.path.insert(0, "..")',
  'import sys\nROOT = ".."\nsys.path.append(ROOT)  # for m',
  'import os; os.chdir(".."); x = 1;',
  '"""Doc."""  # why',
])("adds below %j, which stays as it is", (head) => {
  const once = update(`${head}\n${BODY}`, ["from m import f"]);
  expect(once).toBe(`${head}\n\nfrom m import f\n\n\n${BODY}`);
  expect(update(once, ["from m import g"])).toBe(once.replace("import f", "import f, g"));
});

it.each([
  "import os; import re;",
  "from b import load\nfrom a import *",
  "import re, os",
  "from m import (\n    g,\n)",
])("neither sorts nor lays out the user's %j", (mine) => {
  expect(update(`${mine}\n${BODY}`, ["import math"])).toBe(`${mine}\nimport math\n\n\n${BODY}`);
});

it.each(["#!/usr/bin/env python", "#!/bin/python\n# coding: utf-8", "# A licence,\n# of two lines.\n"])(
  "adds below the opening %j",
  (opening) => {
    expect(update(`${opening}\n${BODY}`, ["import math"])).toBe(
      `${opening.trim()}\n\nimport math\n\n\n${BODY}`,
    );
  },
);
