import { expose } from "comlink";
import fc from "fast-check";
import { beforeAll, describe, expect, test, vi } from "vitest";
import { app, firstVisit, setUpPage } from "../../../../test/page";
import { exampleWorkspace, FIRST_EXAMPLE } from "../../../examples/examples";
import { requireChecked } from "../../../nets/check";
import { ARC_KINDS, type Net, type NetElement, NetError } from "../../../nets/net";
import { explore } from "../../../nets/search/search";
import { messagesAtom } from "../../kit/messages";
import { addBend, changeArc, changeArcKind, connect, connectToNew, moveBend } from "../editing/arcs";
import { type ArcElement, elementsOf, isNode } from "../editing/elements";
import { fragmentOf, paste } from "../editing/fragments";
import {
  addNode,
  addTokens,
  changePlace,
  changeTransition,
  type Edited,
  move,
  remove,
  rename,
} from "../editing/nodes";
import { arrange } from "../layout/layered";
import { layoutGraphOf } from "../layout/net-graph";
import { arranged } from "../layout/positions";
import { analyse, stateSpaceAtom } from "./analysis";
import {
  addDocuments,
  currentDocument,
  newDocument,
  openDocument,
  removeDocument,
  updateDocument,
} from "./documents";
import { drawnAtom } from "./drawn";
import { refusalAtom, toolAtom } from "./editor";
import { edit, pasteText, undoNetEdit, writeText } from "./edits";
import { netAtom } from "./open-net";
import { playbackAtom } from "./playback";

setUpPage();
// The canvas reads it after each change.
beforeAll(() => void app.watch(drawnAtom, () => {}));

const EXAMPLES = Object.values(
  import.meta.glob<string>("../../../examples/nets/*.net", { query: "?raw", import: "default", eager: true }),
);
const SMALL =
  "place a = 1\nplace b\ntransition go\n  input a\n  output b\ntransition back\n  input b\n  output a\n";

function open(text: string) {
  firstVisit({ ...exampleWorkspace(FIRST_EXAMPLE), nets: { documents: [{ text }], open: 0 } });
}

/** Stands in for the analysis's worker, which Node cannot load. */
function ExplorerInThread() {
  const { port1, port2 } = new MessageChannel();
  expose({ explore: (net) => explore(requireChecked(net)) }, port2);
  return Object.assign(port1, { terminate: () => port1.close() });
}

/** Empty and absent mean the same. */
function plain(net: Net) {
  const isEmpty = (key, value) => value === "" || (key === "bends" && value?.length === 0);
  return JSON.parse(JSON.stringify(net, (key, value) => (isEmpty(key, value) ? undefined : value)));
}

const point = fc.record({ x: fc.integer({ min: -900, max: 900 }), y: fc.integer({ min: -900, max: 900 }) });
const words = fc.oneof(
  fc.constantFrom(
    "x",
    "2",
    "int",
    "a b",
    "layout",
    "place",
    "at",
    "x # y",
    'say "hi"',
    "`",
    "a: b = c",
    "(x, 1)",
    "größe",
    "\\",
  ),
  fc.string({ unit: "grapheme", maxLength: 6 }),
  fc.string({ maxLength: 8 }),
);

/** Every edit that the canvas and the inspector can make, aimed at whatever the net has by then. */
const canvasEdit = fc
  .record({
    which: fc.nat(15),
    picks: fc.array(fc.nat(), { minLength: 4, maxLength: 4 }),
    at: point,
    text: words,
    style: fc.constantFrom("flow", "flow", "read", "inhibitor", "reset"),
    kind: fc.constantFrom(...ARC_KINDS),
  })
  .map(({ which, picks, at, text, style, kind }) => (net: Net): Edited => {
    const all = [...elementsOf(net).values()];
    const pick = <T extends NetElement>(from: T[], nth = 0): T => {
      if (from.length === 0) throw new NetError("There is nothing to edit.");
      return from[picks[nth] % from.length];
    };
    const node = (nth = 0, only?: string) =>
      pick(
        all.filter(isNode).filter((each) => !only || each.kind === only),
        nth,
      );
    const arc = () => pick(all.filter((each) => each.kind === "arc")) as ArcElement;
    const some = () => picks.map((_, nth) => pick(all, nth));
    return [
      () => addNode(net, "place", at),
      () => addNode(net, "transition", at),
      () => connect(net, node(0), node(1), style),
      () => connectToNew(net, node(), at, style),
      () => rename(net, node(), text),
      () => move(net, some(), at),
      () => remove(net, some().slice(2)),
      () => paste(net, fragmentOf(net, [node(), ...some()])),
      () => addTokens(net, node(0, "place").name, at.x % 3),
      () => changePlace(net, node(0, "place").name, { [["type", "tokens", "capacity"][picks[1] % 3]]: text }),
      () =>
        changeTransition(net, node(0, "transition").name, { [picks[1] % 2 ? "guard" : "variables"]: text }),
      () => changeArc(net, arc(), { inscription: text }),
      () => changeArcKind(net, arc(), kind),
      () => addBend(net, arc(), at, at),
      () => moveBend(net, arc(), 0, picks[1] % 2 ? at : undefined),
      () => arranged(net, arrange(layoutGraphOf(net))),
    ][which]();
  });

const start = fc.constantFrom("", SMALL, ...EXAMPLES);

test("whatever is done on the canvas comes back from the text", { tags: "slow" }, () => {
  let made = 0;
  fc.assert(
    fc.property(start, fc.array(canvasEdit, { maxLength: 14, size: "max" }), (text, changes) => {
      open(text);
      for (const change of changes) {
        let expected = app.get(drawnAtom);
        edit(app, (net) => {
          const edited = change(net);
          expected = "net" in edited ? edited.net : edited;
          made++;
          return edited;
        });
        expect(app.get(netAtom).parsed.problems).toEqual([]);
        expect(plain(app.get(drawnAtom))).toEqual(plain(expected));
      }
    }),
    { seed: 6, numRuns: 120 },
  );
  expect(made).toBeGreaterThan(500);
});

test("undo undoes every edit, on the canvas or in the text, and redo does it again", { tags: "slow" }, () => {
  const typing = fc.record({ at: fc.nat(), cut: fc.nat(3), text: fc.oneof(words, fc.constant("\n")) });
  fc.assert(
    fc.property(
      start,
      fc.array(fc.oneof({ arbitrary: canvasEdit, weight: 6 }, typing), { maxLength: 12, size: "max" }),
      (text, changes) => {
        open(text);
        const texts = [text];
        for (const change of changes) {
          const before = currentDocument(app).text;
          if (typeof change === "function") edit(app, change);
          else {
            const at = change.at % (before.length + 1);
            writeText(app, before.slice(0, at) + change.text + before.slice(at + change.cut));
          }
          if (currentDocument(app).text !== before) texts.push(currentDocument(app).text);
        }
        const after = (way) => {
          undoNetEdit(app, way);
          return currentDocument(app).text;
        };
        expect(texts.map(() => after("undo"))).toEqual([...texts.toReversed().slice(1), text]);
        expect(texts.map(() => after("redo"))).toEqual([...texts.slice(1), texts.at(-1)]);
      },
    ),
    { seed: 6, numRuns: 100 },
  );
});

describe("half-typed text", () => {
  test("keeps the last good net, and no canvas edit writes over it", () => {
    open(SMALL);
    writeText(app, `${SMALL}transit`);
    expect(app.get(drawnAtom).transitions).toHaveLength(2);
    edit(app, (net) => addNode(net, "place", { x: 0, y: 0 }));
    expect(currentDocument(app).text).toBe(`${SMALL}transit`);
    expect(app.get(refusalAtom)).toContain("line 9");
  });

  test("is undone in one go", () => {
    open(SMALL);
    for (const typed of ["p", "pl", "place c"]) writeText(app, SMALL + typed, "typing");
    undoNetEdit(app, "undo");
    expect(currentDocument(app).text).toBe(SMALL);
  });

  test("leaves a node in its position while its name changes", () => {
    open("place a\nplace b\nlayout\n  a at (500, 70)\n  b at (0, 0)\n");
    writeText(app, currentDocument(app).text.replace("place a", "place ab"));
    expect(app.get(drawnAtom).places[0].position).toEqual({ x: 500, y: 70 });
  });
});

test("each net has a history of its own", () => {
  open(SMALL);
  writeText(app, `${SMALL}place c\n`);
  newDocument(app);
  undoNetEdit(app, "undo");
  expect(currentDocument(app).text).toBe("");
  openDocument(app, 0);
  undoNetEdit(app, "undo");
  expect(currentDocument(app).text).toBe(SMALL);
});

test("removing one net leaves undo working in the others, and so does bringing it back", () => {
  open("place first\n");
  addDocuments(app, [{ text: SMALL }]);
  for (const added of ["place c\n", "place c\nplace d\n"]) writeText(app, SMALL + added);
  openDocument(app, 0);
  removeDocument(app);
  undoNetEdit(app, "undo");
  expect(currentDocument(app).text).toBe(`${SMALL}place c\n`);
  app.get(messagesAtom).notices.at(-1).action.run();
  expect(currentDocument(app).text).toBe("place first\n");
  openDocument(app, 1);
  undoNetEdit(app, "undo");
  expect(currentDocument(app).text).toBe(SMALL);
});

test("a net's state space outlasts an edit and its undo, and a visit to another net", async () => {
  vi.stubGlobal("Worker", ExplorerInThread);
  open(SMALL);
  await analyse(app);
  const space = app.get(stateSpaceAtom);
  expect(space).toMatchObject({ states: 2, complete: true });
  writeText(app, `${SMALL}place c\n`);
  expect(app.get(stateSpaceAtom)).toBeUndefined();
  undoNetEdit(app, "undo");
  expect(app.get(stateSpaceAtom)).toBe(space);
  addDocuments(app, [{ text: "place other\n" }]);
  await analyse(app);
  expect(app.get(stateSpaceAtom)).toMatchObject({ states: 1 });
  openDocument(app, 0);
  expect(app.get(stateSpaceAtom)).toBe(space);
});

test("a whole net that is pasted into a blank one is ready to fire", () => {
  open("");
  expect(app.get(toolAtom)).toBe("place");
  edit(app, (net) => addNode(net, "place", { x: 0, y: 0 }));
  expect(app.get(toolAtom)).toBe("place");
  writeText(app, "");
  expect(app.get(toolAtom)).toBe("place");
  writeText(app, SMALL);
  expect(app.get(toolAtom)).toBe("fire");
});

test("an arc between two of a kind is refused", () => {
  open(SMALL);
  edit(app, (net) => connect(net, { kind: "place", name: "a" }, { kind: "place", name: "b" }, "flow"));
  expect(currentDocument(app).text).toBe(SMALL);
  expect(app.get(refusalAtom)).toContain("never two places");
});

test("an arc drawn through a transition carries the value that came in", () => {
  open("place a: int = 7\nplace b: int\ntransition t\n");
  const [a, b, t] = [...elementsOf(app.get(netAtom).net).values()].filter(isNode);
  edit(app, (net) => connect(net, a, t, "flow"));
  edit(app, (net) => connect(net, t, b, "flow"));
  expect(currentDocument(app).text).toContain("input a: x\n  output b: x\n");
  expect(app.get(netAtom).problems).toEqual([]);
});

test("pasted nodes get free names, and bring the declarations that they need", () => {
  open("const N = 2\nconst UNUSED = 1\ntype Seat = range(N)\nplace fork1: Seat\n");
  const fragment = fragmentOf(app.get(drawnAtom), [{ kind: "place", name: "fork1" }]);
  open("place fork1\n");
  edit(app, (net) => paste(net, fragment));
  expect(currentDocument(app).text).toContain(
    "const N = 2\ntype Seat = range(N)\n\nplace fork1\nplace fork2: Seat\n",
  );
  pasteText(app, "def f(): pass");
  expect(app.get(refusalAtom)).toContain("no places or transitions");
});

test("a transition that runs into a limit is named, and the others can still fire", () => {
  open(
    `place n: int = ${2 ** 52}\ntransition grow\n  input n: x\n  output n: x * 4\ntransition rest\n  input n: x\n`,
  );
  const { fault, enabled } = app.get(playbackAtom).moment;
  expect(fault).toContain("grow");
  expect([...enabled.keys()]).toEqual(["rest"]);
});

describe("a run", () => {
  const played = { runs: [{ steps: [{ transition: "go" }, { transition: "back" }] }], step: 2 };

  test("stays at its step when a node is moved", () => {
    open(SMALL);
    updateDocument(app, played);
    edit(app, (net) => move(net, [{ kind: "place", name: "a" }], { x: 10, y: 0 }));
    expect(app.get(playbackAtom).timeline.step).toBe(2);
  });

  test("follows a transition's new name, also back", () => {
    open(SMALL);
    updateDocument(app, played);
    const fired = () => app.get(playbackAtom).firings.map(({ step }) => step.transition);
    edit(app, (net) => rename(net, { kind: "transition", name: "go" }, "start"));
    expect(fired()).toEqual(["start", "back"]);
    undoNetEdit(app, "undo");
    expect(fired()).toEqual(["go", "back"]);
  });

  test("that was made a scenario follows a new name too", () => {
    open(SMALL);
    const script = { family: "partial-order" as const, steps: [{ transition: "go" }] };
    updateDocument(app, { races: { scripts: [script], shown: { script } } });
    edit(app, (net) => rename(net, { kind: "transition", name: "go" }, "start"));
    const renamed = { ...script, steps: [{ transition: "start" }] };
    expect(currentDocument(app).races).toEqual({ scripts: [renamed], shown: { script: renamed } });
  });

  test("is kept whole when some of it no longer fires", () => {
    open(SMALL);
    updateDocument(app, played);
    writeText(app, SMALL.replace("input b", "input b: 2"));
    expect(app.get(playbackAtom).firings).toHaveLength(1);
    expect(currentDocument(app).runs).toEqual(played.runs);
  });
});
