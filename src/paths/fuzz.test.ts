import fc from "fast-check";
import { expect, test, vi } from "vitest";
import { parse } from "../../test/core";
import { FUZZ_TIMEOUT, fuzz, mutatedText, samplesIn } from "../../test/fuzz";
import { tidySource } from "../project/tidy/tidy";
import { tryAnalysis, tryBareAnalysis } from "./analysis";
import { CRITERIA } from "./criteria/names";
import { toDot, toMermaid } from "./graph/text";
import { describeProblem } from "./syntax/causes";

vi.setConfig({ testTimeout: FUZZ_TIMEOUT });

const criteria = fc.constantFrom(...CRITERIA);

test("an edge list is analysed or refused in words", () => {
  const lists = mutatedText(samplesIn("src/examples", ".edges"), [
    "1",
    "2",
    "3",
    "->",
    "def(",
    "use(",
    "\n3 1",
  ]);
  fuzz(fc.tuple(lists, criteria), 400, [], ([text, criterion]) => {
    const analysis = tryBareAnalysis(text, criterion);
    if (typeof analysis === "string") expect(analysis).toMatch(/\.$/);
    else expect(toDot(analysis.graph, "a") + toMermaid(analysis.graph)).toContain("n0");
  });
});

test("half-typed Python is analysed or refused in words", () => {
  const functions = [...samplesIn("src/examples/paths", ".py"), ...samplesIn("fixtures", "constructs.py")]
    .flatMap((text) => text.split(/\n\n\n/))
    .filter((text) => text.includes("def "));
  const words = [
    ">>> ",
    "... ",
    "break",
    "continue",
    "return",
    "raise",
    "finally",
    "else",
    "yield",
    "lambda",
  ];
  fuzz(
    fc.tuple(mutatedText(functions, words), criteria, fc.boolean()),
    500,
    [],
    ([text, criterion, split]) => {
      const module = parse(tidySource(text));
      if (module.problem) expect(describeProblem("a.py", module.problem, module.text)).toMatch(/line \d/);
      for (const focal of module.functions) tryAnalysis(module, focal, { criterion, split });
    },
  );
});
