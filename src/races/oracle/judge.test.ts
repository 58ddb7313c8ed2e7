import { expect, test } from "vitest";
import { modelOf } from "../../../test/scenarios";
import { builtInRace } from "../../examples/races";
import { buildScenario } from "../scenarios/build";
import { evenly } from "../scenarios/shape";
import { allowedEndings, allowedOutcomes } from "./allowed";
import { judgeTrace } from "./judge";
import { timelineOf } from "./timeline";
import { parseTrace, printTrace } from "./trace";

const traceOf = (marks: string) => parseTrace(marks.replace(/^|; /g, "\n@0 "));
const scriptOf = (names: string) => ({
  family: "legal" as const,
  steps: names.split(" ").map((transition) => ({ transition })),
});

const lock = modelOf(builtInRace("asyncio-lock")?.netText);
// A and B wait, and release and cancel A fall in one tick.
const scenario = buildScenario(
  lock,
  scriptOf("set_up acquire acquire_blocks acquire_blocks release acquire_cancelled acquire_resumes"),
);
const WAITING =
  "start 1; end 1 ok; start 2; end 2 True; start 3; idle; start 4; idle; start 5; end 5 ok; start 6";
const judged = (marks: string) => judgeTrace(lock, scenario, traceOf(marks));

test.each(["end 3 cancelled; end 4 True; idle; look locked True", "end 4 True; end 3 cancelled; idle"])(
  "some firing order explains %s",
  (rest) => {
    expect(judged(`${WAITING}; ${rest}`)).toMatchObject({ kind: "pass" });
  },
);

test.each([
  ["end 3 cancelled; idle", { layer: "liveness", call: 4, allowed: ["True"] }],
  ["end 3 True; idle", { layer: "outcome", call: 3, seen: "True", allowed: ["cancelled"] }],
  ["end 3 cancelled; end 4 ok; idle", { layer: "outcome", call: 4, allowed: ["True"] }],
  ["end 3 cancelled; end 4 True; idle; look locked False", { layer: "invariant", allowed: ["True"] }],
  ["broken no owner", { layer: "invariant" }],
  ["stuck acquire loops without end", { layer: "liveness" }],
])("none explains %s", (rest, expected) => {
  expect(judged(`${WAITING}; ${rest}`)).toMatchObject({ kind: "semanticFailure", ...expected });
});

test("who came first counts only where the trace shows it", () => {
  const two = buildScenario(lock, scriptOf("set_up acquire acquire_blocks acquire_blocks release"));
  const run = (between: string) =>
    judgeTrace(
      lock,
      two,
      traceOf(
        `start 1; end 1 ok; start 2; end 2 True; start 3; ${between}start 4; start 5; end 5 ok; end 4 True; idle`,
      ),
    );
  expect(run("").kind).toBe("pass");
  expect(run("idle; ")).toMatchObject({ layer: "outcome", allowed: ["blocked"] });
});

test("a broken structure outranks a wrong outcome", () => {
  expect(judged(`${WAITING}; end 3 True; start 5; idle`)).toMatchObject({
    kind: "concretizationError",
    fault: "doubled",
  });
  expect(judged(`${WAITING}; end 3 True`)).toMatchObject({ fault: "crashed" });
  expect(judged(WAITING.replace("start 6", "skip 6; idle"))).toMatchObject({ fault: "missing" });
  expect(judgeTrace(lock, scenario, [])).toMatchObject({ fault: "missing" });
});

test("a run breaks the net's own invariant, or leaves what the net speaks of", () => {
  const model = modelOf(
    'place a = 2\nplace b\ntransition go\n  input a\n  output b\ntransition back\n  input b\ninvariant "one": b < 2',
  );
  const twice = buildScenario(model, scriptOf("go go"));
  expect(judgeTrace(model, twice, traceOf("start 1; end 1 ok; start 2; end 2 ok; idle"))).toMatchObject({
    layer: "invariant",
    message: `The run breaks the net's invariant "one".`,
  });
  const early = { ...twice, events: twice.events.map((event) => ({ ...event, operation: "back" })) };
  expect(judgeTrace(model, early, traceOf("start 1; end 1 Odd; start 2; end 2 ok; idle"))).toMatchObject({
    kind: "pass",
    unspecified: 1,
    obstacle: "a call of back for which no transition is enabled",
  });
});

// The net has no else for take, so it says nothing of a take that comes first.
const stock = modelOf("place p\ntransition give\n  output p\ntransition take\n  input p");
const giveAndTake = buildScenario(stock, { ...scriptOf("give give take"), family: "partial-order" });
const unordered = {
  ...giveAndTake,
  events: giveAndTake.events.map((event) => ({ ...event, after: [], awaits: [], needs: [] })),
};

test.each([
  ["start 3; end 3 ok; idle; broken stock is negative", "pass"],
  ["start 3; stuck take loops without end", "pass"],
  ["start 1; end 1 ok; start 3; end 3 ok; idle; broken stock is negative", "semanticFailure"],
  ["start 1; end 1 ok; start 3; stuck take loops without end", "semanticFailure"],
])("what breaks counts only while the net speaks of the run: %s", (marks, kind) => {
  expect(judgeTrace(stock, unordered, traceOf(marks)).kind).toBe(kind);
});

test("a list of endings says whether it is complete", () => {
  expect(allowedEndings(stock, unordered, evenly([1, 3, 2], 0))).toEqual({
    endings: [{ 1: "ok", 2: "ok", 3: "ok" }],
    isComplete: true,
  });
  expect(allowedEndings(stock, unordered, evenly([3, 1, 2], 0)).isComplete).toBe(false);
});

test("too many bindings to try are no failure", () => {
  const model = modelOf("transition draw\n  api call draw returns n\n  with n in range(6000)");
  const once = buildScenario(model, scriptOf("draw"));
  expect(judgeTrace(model, once, traceOf("start 1; end 1 5999; idle"))).toMatchObject({
    kind: "pass",
    obstacle: "a point with too many firing orders to try",
  });
  expect(allowedEndings(model, once, evenly([1], 0))).toEqual({ endings: [], isComplete: false });
});

test("the paper's scenario allows the paper's outcomes", () => {
  const race = builtInRace("channel");
  const model = modelOf(race?.netText);
  const allowed = allowedOutcomes(model, buildScenario(model, race?.scripts[0] ?? scriptOf("")));
  expect([4, 7, 8].map((event) => allowed.get(event))).toEqual([["ok"], ["Closed"], ["Ended"]]);
});

test("a trace is read out of other output, and printed back", () => {
  const printed = "@0 start 1 put\n@2 end 1 Queue Full\n@2 idle\n@2 look size 3\n";
  expect(printTrace(parseTrace(`running 1 test\r\n${printed.replaceAll("\n", "\r\n")}@x idle\nok`))).toBe(
    printed,
  );
});

test("a timeline has a lane for each task, and the tokens up to the fault", () => {
  const trace = traceOf(`${WAITING}; end 3 cancelled; idle`);
  const { lanes, moments } = timelineOf(lock, {
    scenario,
    trace,
    verdict: judgeTrace(lock, scenario, trace),
  });
  expect(lanes).toEqual(["main", "A", "B"]);
  expect(moments.filter(({ isFault }) => isFault)).toEqual([moments.at(-1)]);
  expect(moments[4]).toMatchObject({
    lane: "A",
    text: "acquire()",
    steps: [{ transition: "acquire_blocks" }],
  });
});

test("a call of the main task that does not end at once gets the next letter", () => {
  const trace = traceOf(`${WAITING.replace("end 5 ok", "idle; end 5 ok")}; idle`);
  const run = { scenario, trace, verdict: judgeTrace(lock, scenario, trace) };
  expect(timelineOf(lock, run).lanes).toEqual(["main", "A", "B", "C"]);
});
