/** @module-tag slow */

import fc from "fast-check";
import { expect, test, vi } from "vitest";
import { FUZZ_TIMEOUT, fuzz, mutatedJson, mutatedText, samplesIn } from "../../test/fuzz";
import { Unreadable } from "../base/errors";
import { builtInRace } from "../examples/races";
import { judgeTrace } from "../races/oracle/judge";
import { timelineOf } from "../races/oracle/timeline";
import { parseTrace } from "../races/oracle/trace";
import { buildScenario } from "../races/scenarios/build";
import { readApiModel } from "../races/scenarios/model";
import { scriptSchema } from "../races/scenarios/scenario";
import type { CheckedNet } from "./check";
import { whyDisabled } from "./explain";
import { readNetFile } from "./file";
import { replay } from "./firing";
import { NetError } from "./net";
import { randomRun } from "./nets.fixture";
import { writePnml } from "./pnml/write";
import { parseNet } from "./text/parse";
import { printNet } from "./text/print";

vi.setConfig({ testTimeout: FUZZ_TIMEOUT });

const NETS = samplesIn("src/examples", ".net").map((text) => text.replace(/^layout\n(.*\n){3}(.|\n)*/m, ""));
const open = (text: string): CheckedNet => readNetFile("a", Buffer.from(text)).net;

function play(net: CheckedNet): void {
  const steps = randomRun(net, 1, 5);
  expect(replay(net, steps)).toHaveLength(steps.length);
  for (const { name } of net.transitions) whyDisabled(net, net.initial, name);
}

test("net text is refused, or can be played and printed", () => {
  fuzz(
    mutatedText(NETS, ["layout", " at (1, 2)", " of ", "fresh", "reset", "inhibitor"]),
    250,
    [NetError, Unreadable],
    (text) => {
      const net = open(text);
      const printed = printNet(net.source);
      expect(printNet(parseNet(printed).net)).toBe(printed);
      play(net);
      readApiModel(net);
    },
  );
});

const EXPRESSIONS = [
  "n + 1 if n % 2 == 0 and not xs else -n // 3",
  "len([x * 2 for x in xs if x > n]) ** 2",
  "sum(xs[1:]) + max(xs[::-1] + [0]) + xs[-1]",
  '(n, s + "a")[0] in range(1, 9, 2) or s < "b"',
  "[*xs, n] == sorted(without(xs, [1])) or c != Colour.red",
  "all(a < b for a, b in [(1, 2), (n, 3)]) and abs(n) in {1, 2}",
];

test("an expression is refused, or can be worked out", () => {
  const words = [
    "n",
    "xs",
    "s",
    "c",
    "Colour",
    "True",
    "[]",
    "**",
    " for ",
    " in ",
    " of ",
    "range",
    "99999",
  ];
  fuzz(mutatedText(EXPRESSIONS, words), 750, [NetError, Unreadable], (source) => {
    const declarations =
      'enum Colour = red, green\nplace p: tuple[int, list[int], str, Colour] = (2, [1, 3], "a", red)';
    play(open(`${declarations}\ntransition t\n input p: (n, xs, s, c)\n with v = ${source}\n`));
  });
});

test("PNML is refused, or can be played and written", () => {
  const plain = ["producer-consumer.net", "readers-writers.net"].flatMap((name) =>
    samplesIn("src/examples", name),
  );
  const samples = [
    ...plain.map((text) => writePnml(open(text).source).text),
    ...samplesIn("fixtures", ".pnml"),
  ];
  fuzz(
    mutatedText(samples, ["<page>", "</page>", "<!--", "&amp;", "&#0;", "<![CDATA["]),
    400,
    [NetError, Unreadable],
    (text) => {
      const net = open(text);
      play(net);
      writePnml(net.source);
    },
  );
});

const lock = readApiModel(open(builtInRace("asyncio-lock")?.netText ?? ""));
const STEPS = "set_up acquire acquire_blocks acquire_blocks release acquire_cancelled acquire_resumes".split(
  " ",
);
const scenario = buildScenario(lock, { family: "legal", steps: STEPS.map((transition) => ({ transition })) });
const TRACE =
  "start 1; end 1 ok; expect 2 True; start 2; end 2 True; start 3; idle; start 4; idle; start 5; end 5 ok; start 6; end 3 cancelled; end 4 True; idle; look locked True";

test("any trace gets a verdict and a timeline", () => {
  const traces = mutatedText(
    [TRACE.replace(/^|; /g, "\n@0 ")],
    ["skip", "broken", "stuck", "error", "unoffered", "7"],
  );
  fuzz(fc.tuple(traces, fc.boolean()), 500, [], ([text, isLlmTest]) => {
    const trace = parseTrace(text);
    const verdict = judgeTrace(lock, scenario, trace, { isLlmTest });
    expect(["pass", "semanticFailure", "concretizationError"]).toContain(verdict.kind);
    timelineOf(lock, { scenario, trace, verdict });
  });
});

test("a stored scenario is refused, or fits the net", () => {
  const { steps } = scenario;
  const scripts = ["legal", "near-legal", "partial-order"].map((family) =>
    JSON.stringify({ family, steps, order: [[3, 4]] }),
  );
  fuzz(mutatedJson(scripts), 200, [NetError], (json) => {
    const script = scriptSchema.safeParse(JSON.parse(json)).data;
    if (script) expect(buildScenario(lock, script).steps).toHaveLength(script.steps.length);
  });
});
