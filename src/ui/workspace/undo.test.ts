import { describe, expect, test } from "vitest";
import { exerciseWith, GOALS, GRADES, THOROUGH } from "../../../test/classroom";
import { parse } from "../../../test/core";
import { CHANNEL, exposing, LOCKS, netExercise, played, stepsOf } from "../../../test/net-exercise";
import { app, firstVisit, setUpPage } from "../../../test/page";
import type { Goal } from "../../classroom/goals/kinds";
import { withFault } from "../../classroom/nets/documents";
import type { Task } from "../../classroom/schema";
import { currentTask, withTask, workOn } from "../../classroom/schema";
import { builtInRace } from "../../examples/races";
import type { NetDocument } from "../../races/net-document";
import { addTask, openTask } from "../../workspace/exercises/exercise";
import { forStudents } from "../../workspace/exercises/students-copy";
import { newWorkspace, type Workspace } from "../../workspace/schema";
import { removeTask } from "../classroom/author/authoring";
import { changeExercise, currentExercise, goToTask, showDocument } from "../classroom/exercise-state";
import { clearMessages, messagesAtom } from "../kit/messages";
import {
  addDocuments,
  currentDocument,
  newDocument,
  openDocument,
  removeDocument,
  updateDocument,
} from "../nets/state/documents";
import { saveNow } from "./autosave";
import { takeIn } from "./dropping";
import { removeSource, renameSource } from "./files";
import { actionsAtom } from "./history";
import { offerUndo, typeOver, undo, undoable } from "./undo";
import { currentWorkspace, updateWorkspace, writeFile } from "./workspace";

setUpPage();

const id = expect.any(String);

function openFiles(files: Record<string, string>, rest: Partial<Workspace> = {}): void {
  const list = Object.entries(files).map(([path, text]) => ({ path, text }));
  firstVisit({ ...newWorkspace(list, list[0].path), ...rest });
}

const filesOnShow = () =>
  Object.fromEntries(currentWorkspace(app).files.map(({ path, text }) => [path, text]));
const notices = () => app.get(messagesAtom).notices;

/** As from the menu, after a job has cleared the notices. The newest is 0. */
function undoFromMenu(index = 0): void {
  clearMessages(app);
  undo(app, app.get(actionsAtom)[index].id);
}

describe("files", () => {
  const TESTS = "from a import f\n\n\ndef test_f():\n    assert f()\n";

  test("a removed file comes back with its tests, and can be removed again", () => {
    openFiles({ "a.py": "old", "test_a.py": TESTS });
    removeSource(app);
    undoFromMenu();
    expect(filesOnShow()).toEqual({ "a.py": "old", "test_a.py": TESTS });
    expect(currentWorkspace(app).source).toBe("a.py");
    undoFromMenu();
    expect(filesOnShow()).toEqual({ "untitled.py": "" });
  });

  test("it takes another name beside a newer file of its own, and its tests import that", () => {
    openFiles({ "a.py": "old", "test_a.py": TESTS });
    removeSource(app);
    writeFile(app, "untitled.py", "new");
    renameSource(app, "a.py");
    undoFromMenu();
    expect(filesOnShow()).toEqual({
      "a.py": "new",
      "a_2.py": "old",
      "test_a_2.py": TESTS.replace("from a", "from a_2"),
    });
    expect(notices()[0].text).toContain("a_2.py");
  });

  test.each([
    ["a folder has taken its name", "data", "data/new.txt", "data_2"],
    ["a file has taken its folder's name", "data/old.txt", "data", "old_2.txt"],
  ])("it comes back when %s", (_, old, newer, restored) => {
    openFiles({ [old]: "old", "b.py": "" });
    removeSource(app);
    writeFile(app, newer, "new");
    undoFromMenu();
    expect(filesOnShow()).toEqual({ "b.py": "", [newer]: "new", [restored]: "old" });
  });

  test("a drop over a file can be undone and redone", async () => {
    openFiles({ "a.py": "OLD = 1\n" });
    await takeIn(app, Promise.resolve([{ path: "a.py", bytes: new TextEncoder().encode("NEW = 1\n") }]));
    undoFromMenu();
    expect(filesOnShow()).toEqual({ "a.py": "OLD = 1\n" });
    undoFromMenu();
    expect(filesOnShow()).toEqual({ "a.py": "NEW = 1\n" });
  });

  test("a paste over a file is listed, and ordinary typing is not", () => {
    openFiles({ "a.py": GRADES });
    const edit = (text: string) =>
      typeOver(app, "a.py", filesOnShow()["a.py"], text, () => writeFile(app, "a.py", text));
    edit(GRADES.replace("40", "50"));
    edit("pasted = 1");
    edit("pasted = 12");
    expect(app.get(actionsAtom).map(({ done }) => done)).toEqual(["Replaced the text of a.py."]);
    undoFromMenu();
    expect(filesOnShow()).toEqual({ "a.py": "pasted = 12", "a_2.py": GRADES.replace("40", "50") });
  });

  test("a notice's Undo does nothing once the menu has undone it", () => {
    openFiles({ "a.py": "old" });
    removeSource(app);
    const [{ action }] = notices();
    undoFromMenu();
    action.run();
    expect(filesOnShow()).toEqual({ "a.py": "old" });
  });

  test("the steps of one piece of work are undone as one", () => {
    openFiles({ "a.py": "old" });
    const before = currentWorkspace(app);
    for (const text of ["first", "second"]) {
      writeFile(app, "a.py", text);
      offerUndo(app, "Rewrote it.", before, "one");
    }
    undoFromMenu();
    expect([filesOnShow(), app.get(actionsAtom).length]).toEqual([{ "a.py": "old" }, 1]);
  });
});

describe("nets", () => {
  const openNets = (...documents: NetDocument[]) =>
    openFiles({ "a.py": "" }, { view: "nets", nets: { documents, open: 0 } });
  const documents = () => currentWorkspace(app).nets.documents;
  const changeRaces = (change: NetDocument["races"]) =>
    updateDocument(app, { races: { ...currentDocument(app).races, ...change } });
  const subject = (text: string) => ({ files: [{ path: "channel.py", text }] });

  test("the only net comes back beside what was typed in its place, and is shown", () => {
    openNets(CHANNEL);
    removeDocument(app);
    updateDocument(app, { text: "place newer" });
    updateWorkspace(app, { view: undefined });
    undoFromMenu();
    expect(documents()).toEqual([
      { ...CHANNEL, id },
      { text: "place newer", id },
    ]);
    expect([currentWorkspace(app).view, currentDocument(app)]).toEqual(["nets", { ...CHANNEL, id }]);
  });

  test("a subject that a fault replaced goes back to its own net, wherever that now stands", () => {
    openNets(LOCKS, { ...CHANNEL, races: { ...CHANNEL.races, ...subject("mine") } });
    openDocument(app, 1);
    undoable(app, "Replaced the subject.", () => changeRaces(subject("faulty")));
    changeRaces({ adapter: "newer" });
    openDocument(app, 0);
    removeDocument(app);
    addDocuments(app, [{ text: "place third" }]);
    undoFromMenu(1);
    expect(documents().map(({ races }) => races?.files)).toEqual([subject("mine").files, undefined]);
    expect(currentDocument(app).races.adapter).toBe("newer");
  });

  test("an adapter that has been rewritten since comes back in a net of its own", () => {
    openNets(CHANNEL);
    undoable(app, "Wrote the adapter afresh.", () => changeRaces({ adapter: "fresh" }));
    changeRaces({ adapter: "newer" });
    undoFromMenu();
    expect(documents().map(({ races }) => races.adapter)).toEqual([CHANNEL.races.adapter, "newer"]);
  });

  test("a removed run comes back beside a newer one", () => {
    const [first, second, third] = ["take_a", "take_b", "take_a take_b"].map((each) => ({
      steps: stepsOf(each),
    }));
    openNets({ ...LOCKS, runs: [first, second] });
    undoable(app, "Removed the run.", () => updateDocument(app, { runs: [second] }));
    updateDocument(app, { runs: [second, third] });
    undoFromMenu();
    expect(currentDocument(app).runs).toEqual([first, second, third]);
  });

  test("a new net does not take the place of one that has only code so far", () => {
    openNets({ text: "", races: subject("mine") });
    newDocument(app);
    expect(documents()).toEqual([
      { text: "", races: subject("mine"), id },
      { text: "", id },
    ]);
  });
});

describe("exercises", () => {
  const task = () => currentTask(currentExercise(app));
  const changeTask = (change: Partial<Task>) =>
    changeExercise(app, (exercise, open) => withTask(exercise, { ...open, ...change }));
  const remove = (change: Partial<Task>) => undoable(app, "Removed it.", () => changeTask(change));

  function openSheet(change: Partial<Task> = {}): void {
    const second = newWorkspace([{ path: "fees.py", text: "def fee(): ..." }], "fees.py", "fee");
    firstVisit(openTask(addTask(exerciseWith(change), second).exercise, 0));
  }

  test("a goal, a faulty version and a hint come back in any order, from another task", () => {
    openSheet({ hints: ["one", "two"] });
    const { faults } = task();
    remove({ goals: GOALS.toSpliced(1, 1) });
    remove({ faults: [] });
    remove({ hints: ["two"] });
    changeTask({ hints: ["two", "three"], title: "Newer" });
    writeFile(app, "test_grades.py", "# newer");
    goToTask(app, 1);
    for (const index of [1, 2, 0]) undoFromMenu(index);
    expect(task()).toMatchObject({ goals: GOALS, faults, hints: ["one", "two", "three"], title: "Newer" });
    expect(filesOnShow()).toEqual({ "grades.py": GRADES, "test_grades.py": "# newer" });
  });

  test("a faulty version that comes back after an edit knows the code that it was made from", () => {
    openSheet();
    remove({ faults: [] });
    writeFile(app, "grades.py", GRADES.replace("40", "50"));
    undoFromMenu();
    expect(task().faults).toMatchObject([{ base: GRADES }]);
  });

  test("a task comes back with its solution, and before what was removed from it", () => {
    openSheet();
    remove({ goals: [] });
    removeTask(app);
    writeFile(app, "fees.py", "# newer");
    undoFromMenu(1);
    expect(app.get(messagesAtom).error).toContain("Bring that back first");
    undoFromMenu(0);
    undoFromMenu(1);
    expect([task().goals, workOn(currentExercise(app), task()).tests]).toEqual([GOALS, THOROUGH]);
    expect(currentExercise(app).tasks[1].files).toEqual([{ path: "fees.py", text: "# newer" }]);
  });

  test.each([
    ["the option that was marked right since", 1, 2],
    ["its own place, if none was", -1, 0],
  ])("when an option comes back, the right answer is %s", (_, markedSince, right) => {
    const options = ["A", "B", "C"].map((text) => ({ text }));
    const goal: Goal = { id: "q", kind: "choice", points: 1, question: "?", options, right: 0 };
    openSheet({ goals: [goal] });
    remove({ goals: [{ ...goal, options: options.slice(1), right: -1 }] });
    changeTask({ goals: [{ ...goal, options: options.slice(1), right: markedSince }] });
    undoFromMenu();
    expect(task().goals).toEqual([{ ...goal, right }]);
  });

  test("a student's code comes back after the original was restored, and the task stays as given", () => {
    const given = forStudents(parse, exerciseWith({ lockedSource: false }));
    firstVisit(given);
    writeFile(app, "grades.py", "# mine");
    undoable(app, "Restored the original code.", () => writeFile(app, "grades.py", GRADES));
    writeFile(app, "test_grades.py", "# newer");
    undoFromMenu();
    expect(filesOnShow()).toEqual({ "grades.py": "# mine", "test_grades.py": "# newer" });
    expect(currentExercise(app).tasks).toEqual(given.exercise.tasks);
  });

  test("a student's subject comes back after a fault was loaded, with the scenarios made since", () => {
    const goal = exposing(builtInRace("channel").variants[0].name);
    firstVisit(forStudents(parse, netExercise(CHANNEL, [goal])));
    const files = [{ path: "channel.py", text: "# mine" }];
    updateDocument(app, { races: { ...currentDocument(app).races, files } });
    undoable(app, "Replaced the subject.", () => showDocument(app, withFault(currentDocument(app), goal)));
    updateDocument(app, { races: { ...currentDocument(app).races, scripts: [played("send")] } });
    undoFromMenu();
    expect(currentDocument(app).races).toMatchObject({ files, scripts: [played("send")] });
  });

  test("where only one version fits, it asks, and then works on a copy of the draft", () => {
    firstVisit(openTask(netExercise(LOCKS, []), 0));
    undoable(app, "Replaced the net.", () => showDocument(app, { text: "place dropped" }));
    updateDocument(app, { text: "place newer" });
    undoFromMenu();
    expect(currentDocument(app).text).toBe("place newer");
    notices()[0].action.run();
    saveNow(app);
    expect(currentDocument(app).text).toBe(LOCKS.text);
    const texts = app.drafts.list().map(({ id }) => app.drafts.peek(id).nets.documents[0].text);
    expect(texts.sort()).toEqual([LOCKS.text, "place newer"].sort());
  });
});
