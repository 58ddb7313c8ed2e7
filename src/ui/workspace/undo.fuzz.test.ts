/** @module-tag slow */

import fc from "fast-check";
import { expect, test } from "vitest";
import { sandbox } from "../../../test/core";
import { FUZZ_TIMEOUT, fuzzOptions } from "../../../test/fuzz";
import { app, firstVisit, setUpPage } from "../../../test/page";
import { addTask } from "../../workspace/exercises/exercise";
import { newWorkspace, type Workspace } from "../../workspace/schema";
import { clearMessages } from "../kit/messages";
import { generate } from "../paths/state/generating";
import { draftIdAtom, saveNow } from "./autosave";
import { takeIn } from "./dropping";
import { addEmptyFile, openFile, removeSource, renameSource, sourceFiles } from "./files";
import { actionsAtom } from "./history";
import { stop } from "./jobs";
import { openDraft } from "./open-draft";
import { openWorkspace } from "./session";
import { typeOver, undo } from "./undo";
import { currentWorkspace, testsPathOf, textOf, writeFile } from "./workspace";

// An author's task follows the file on show.
await import("../classroom/author/authoring");

setUpPage();

const name = fc.constantFrom("a.py", "b.py", "untitled.py");
const pane = fc.constantFrom("source", "tests");
const action = <Kind extends string, T extends object>(
  kind: Kind,
  fields: { [Key in keyof T]: fc.Arbitrary<T[Key]> },
) => fc.record(fields).map((values) => ({ kind, ...(values as T) }));

const typing = action("type", { pane });
const undoing = action("undo", { pick: fc.nat(3) });
const editing = fc.oneof(
  typing,
  typing,
  undoing,
  undoing,
  action("remove", {}),
  action("paste", { pane }),
  action("rename", { name }),
  action("drop", { name }),
  action("open", { pick: fc.nat(3) }),
  action("add", {}),
  action("leave", {}),
);
/** It lets so many of the job's requests through to Python, and then the user acts again. */
const working = action("generate", { requests: fc.integer({ min: 1, max: 6 }) });
const stopping = action("stop", {});
const anything = fc.oneof(editing, editing, working, stopping);
type Action = typeof anything extends fc.Arbitrary<infer T> ? T : never;

/** Holds each request to Python back, so that the order of events depends on the seed alone. */
function createJobs() {
  let allowed = 0;
  let onHeld = (): void => {};
  let job: Promise<void> | undefined;
  const held = new Set<() => void>();
  app.sandbox.request = async (op, request, options) => {
    if (allowed-- <= 0) {
      await new Promise<void>((resolve) => {
        held.add(resolve);
        options?.signal?.addEventListener("abort", () => held.delete(resolve) && resolve());
        onHeld();
      });
    }
    options?.signal?.throwIfAborted();
    return sandbox.request(op, request, options);
  };
  const settle = async (): Promise<void> => {
    if (job && held.size === 0) await Promise.race([job, new Promise<void>((resolve) => (onHeld = resolve))]);
  };
  const advance = (requests: number): void => {
    allowed = requests - held.size;
    for (const release of held) release();
    held.clear();
    job ??= generate(app).finally(() => (job = undefined));
  };
  return { settle, advance, isBusy: () => job !== undefined };
}

/** Every line that the user writes has a number of its own, by which it is looked for. */
function marksOnShow(): Set<string> {
  return new Set(currentWorkspace(app).files.flatMap(({ text }) => text.match(/mine_\d+_/g) ?? []));
}

function codeWith(mark: string): string {
  return `def sign(x: int):  # ${mark}\n    if x < 0:\n        return -1\n    return 1\n`;
}

function perform(step: Action, mark: string, jobs: ReturnType<typeof createJobs>): Promise<void> | void {
  const workspace = currentWorkspace(app);
  const path = "pane" in step && step.pane === "tests" ? testsPathOf(workspace) : workspace.source;
  const text = textOf(workspace, path);
  const written = path === workspace.source ? codeWith(mark) : `def test_${mark}():\n    assert "${mark}"\n`;
  const edit = (next: string): void => typeOver(app, path, text, next, () => writeFile(app, path, next));
  const pickFrom = <T>(list: T[]): T | undefined => list["pick" in step ? step.pick % list.length : 0];
  switch (step.kind) {
    case "type":
      return edit(text && path === workspace.source ? `${text}# ${mark}\n` : `${text}\n\n${written}`);
    case "paste":
      return edit(`# Pasted as ${mark}\n${written}# End of ${mark}.`);
    case "remove":
      return removeSource(app);
    case "rename":
      return void renameSource(app, step.name);
    case "drop":
      return takeIn(
        app,
        Promise.resolve([{ path: step.name, bytes: new TextEncoder().encode(codeWith(mark)) }]),
      );
    case "open":
      return openFile(app, pickFrom(sourceFiles(workspace)) ?? workspace.source);
    case "add":
      return addEmptyFile(app);
    case "undo":
      return undo(app, pickFrom(app.get(actionsAtom))?.id ?? "");
    case "leave": {
      saveNow(app);
      const draftId = app.get(draftIdAtom) ?? "";
      openWorkspace(app, newWorkspace([{ path: "other.py", text: "" }], "other.py"));
      return openDraft(app, draftId);
    }
    case "generate":
      return jobs.advance(step.requests);
    case "stop":
      return stop(app);
  }
}

const PLAIN = newWorkspace([{ path: "a.py", text: codeWith("mine_0_") }], "a.py");
const AUTHORS = addTask(undefined, PLAIN);
const STUDENTS = { ...AUTHORS, exercise: { ...AUTHORS.exercise, isAuthor: undefined } };

/** Gives how many generated tests were ever on show at once. */
async function play(steps: Action[], start: Workspace = PLAIN): Promise<number> {
  firstVisit(start);
  const jobs = createJobs();
  const written = marksOnShow();
  let mostGenerated = 0;
  for (const [index, step] of steps.entries()) {
    const [before, mark] = [marksOnShow(), `mine_${index + 1}_`];
    const entries = app.get(actionsAtom);
    await perform(step, mark, jobs);
    await jobs.settle();
    const after = marksOnShow();
    if (after.has(mark)) written.add(mark);
    const { files } = currentWorkspace(app);
    mostGenerated = Math.max(
      mostGenerated,
      files.flatMap(({ text }) => text.match(/^def test_sign/gm) ?? []).length,
    );
    const gone = [...before].filter((each) => !after.has(each));
    if (step.kind === "undo") {
      // It takes away only what the action itself had brought, and no work that came later.
      const { change } = entries[step.pick % entries.length] ?? {};
      expect(gone.filter((each) => !JSON.stringify(change).includes(each))).toEqual([]);
    } else if (!["remove", "paste", "drop"].includes(step.kind)) expect(gone, step.kind).toEqual([]);
    clearMessages(app);
  }
  while (jobs.isBusy()) {
    stop(app);
    await jobs.settle();
  }
  // With every notice gone, each text is on show, or the Undo menu brings it back.
  const found = marksOnShow();
  for (const { id } of app.get(actionsAtom)) {
    undo(app, id);
    for (const mark of marksOnShow()) found.add(mark);
  }
  expect([...written].filter((mark) => !found.has(mark))).toEqual([]);
  return mostGenerated;
}

test("edits, renames, drops, Remove and Undo lose no text that the user wrote", {
  timeout: FUZZ_TIMEOUT,
}, async () => {
  const steps = fc.array(editing, { minLength: 4, maxLength: 24, size: "max" });
  await fc.assert(
    fc.asyncProperty(
      steps,
      fc.constantFrom(PLAIN, AUTHORS, STUDENTS),
      async (each, start) => void (await play(each, start)),
    ),
    fuzzOptions(200),
  );
});

test("nor do they with Generate and Stop among them", { timeout: FUZZ_TIMEOUT }, async () => {
  const steps = fc.array(anything, { minLength: 12, maxLength: 20 });
  const generated: number[] = [];
  await fc.assert(
    fc.asyncProperty(steps, async (each) => void generated.push(await play(each))),
    { ...fuzzOptions(8), endOnFailure: true },
  );
  expect(generated.filter((count) => count > 0).length).toBeGreaterThan(1);
});
