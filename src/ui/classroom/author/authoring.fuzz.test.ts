/** @module-tag slow */

import fc from "fast-check";
import { expect, test } from "vitest";
import { parse } from "../../../../test/core";
import { FUZZ_TIMEOUT, fuzzOptions } from "../../../../test/fuzz";
import { app, firstVisit, setUpPage } from "../../../../test/page";
import { CannotRun } from "../../../base/errors";
import { versionsOf } from "../../../classroom/authoring/faulty-versions";
import { needsTests, newGoal } from "../../../classroom/goals/kinds";
import { currentTask, workOn } from "../../../classroom/schema";
import { sourceOf } from "../../../classroom/task";
import { forStudents } from "../../../workspace/exercises/students-copy";
import { fromFragment, toFragment } from "../../../workspace/links/link";
import { filesDigest, newWorkspace } from "../../../workspace/schema";
import { currentDocument, updateDocument } from "../../nets/state/documents";
import { takeIn } from "../../workspace/dropping";
import { addEmptyFile, openFile, removeSource, renameSource, sourceFiles } from "../../workspace/files";
import { actionsAtom } from "../../workspace/history";
import { undo } from "../../workspace/undo";
import {
  chooseFunction,
  currentWorkspace,
  testsPathOf,
  updateWorkspace,
  writeFile,
} from "../../workspace/workspace";
import { currentExercise, goToTask } from "../exercise-state";
import { addAnotherTask, changeTask, moveTask, removeTask, startAuthoring } from "./authoring";

setUpPage();

const codeOf = (name: string): string =>
  `def ${name}_of(n):\n    if n > 1:\n        return 2\n    return 0\n`;
const testsOf = (name: string, mark: string): string =>
  `from ${name} import ${name}_of\n\ndef test_${mark}():\n    assert ${name}_of(2) == 2\n`;
const task = () => currentTask(currentExercise(app));
const shared = () => fromFragment(toFragment(forStudents(parse, currentExercise(app))));
const pathsOf = ({ files }: { files: { path: string }[] }) => files.map(({ path }) => path);

function drop(files: Record<string, string>): Promise<void> {
  return takeIn(
    app,
    Promise.resolve(Object.entries(files).map(([path, text]) => ({ path, bytes: Buffer.from(text) }))),
  );
}

function begin(more: Record<string, string> = {}): void {
  const files = { "grades.py": codeOf("grades"), "test_grades.py": testsOf("grades", "SECRET0"), ...more };
  firstVisit(
    newWorkspace(
      Object.entries(files).map(([path, text]) => ({ path, text })),
      "grades.py",
    ),
  );
  startAuthoring(app);
  addGoal("criterion");
}

function addGoal(kind: Parameters<typeof newGoal>[0], change = {}): void {
  changeTask(app, { goals: [...task().goals, { ...newGoal(kind, "edge"), ...change }] });
}

test("a second task is about the file that is dropped on it, and its tests are the solution", async () => {
  begin();
  addAnotherTask(app, undefined);
  addGoal("criterion");
  await drop({ "fees.py": codeOf("fees"), "test_fees.py": testsOf("fees", "SECRET1") });
  expect(workOn(currentExercise(app), task()).tests).toContain("SECRET1");
  const { tasks } = shared().exercise;
  expect(tasks.map(pathsOf)).toEqual([["grades.py"], ["fees.py"]]);
  expect(tasks[1]).toMatchObject({ function: "fees_of", starter: "from fees import fees_of\n\n\n" });
});

test("a look at another file, or at a helper, leaves the task as it was", () => {
  const source = `import helper\n${codeOf("grades")}${codeOf("curve")}`;
  begin({ "grades.py": source, "helper.py": codeOf("helper"), "fees.py": codeOf("fees") });
  changeTask(app, { function: "curve_of" });
  chooseFunction(app, "curve_of");
  const before = task();
  openFile(app, "helper.py");
  expect(task()).toMatchObject({ source: "grades.py", function: "curve_of" });
  openFile(app, "fees.py");
  expect(task()).toMatchObject({ source: "fees.py", function: "fees_of" });
  openFile(app, "grades.py");
  expect(task()).toEqual({ ...before, files: expect.arrayContaining(before.files) });
  expect(workOn(currentExercise(app), task()).tests).toContain("SECRET0");
});

test("a new task takes the function of code that is pasted over its own", () => {
  begin();
  addAnotherTask(app, undefined);
  writeFile(app, "grades.py", codeOf("bands"));
  expect(task()).toMatchObject({ function: "bands_of", starter: "from grades import bands_of\n\n\n" });
});

test("students get what the code and their first tests import or name, and what the author ticks", () => {
  begin({
    "grades.py": `import helper\nRATES = open("rates.csv")  # not answers.txt\n${codeOf("grades")}`,
    ...{ "helper.py": "", "rates.csv": "1", "answers.txt": "2", "notes.md": "3", "makers.py": "" },
    "conftest.py": "import pytest\n@pytest.fixture\ndef low(): return 1\n",
  });
  expect(pathsOf(currentTask(shared().exercise))).toEqual(["grades.py", "helper.py", "rates.csv"]);
  changeTask(app, {
    starter: "import makers\ndef test_a(low): pass\n",
    extraFiles: ["notes.md", "test_grades.py"],
  });
  expect(pathsOf(currentTask(shared().exercise)).slice(3)).toEqual(["notes.md", "makers.py", "conftest.py"]);
});

test("a solution that is pasted where students read it is refused, even as a comment", () => {
  begin();
  changeTask(app, { starter: testsOf("grades", "SECRET0").replace(/^/gm, "# ") });
  expect(shared).toThrow("The test file that students start with holds your whole solution to Task 1");
});

const SUBJECT = "class Counter:\n    def add(self):\n        return 1\n";
const pick = <T>(items: T[], number: number): T | undefined => items[number % items.length];
const nameAt = (number: number): string => pick(["grades", "fees", "tax"], number);

/** Each is given a number, and a word that no student may see. Those that paste give back what they copied. */
const ACTIONS: Record<string, (number: number, mark: string) => unknown> = {
  solve: (number, mark) => writeFile(app, testsPathOf(currentWorkspace(app)), testsOf(nameAt(number), mark)),
  dropTask: (number, mark) => {
    const name = nameAt(number);
    return drop({ [`${name}.py`]: codeOf(name), [`test_${name}.py`]: testsOf(name, mark) });
  },
  dropTests: (number, mark) => {
    const path = pick(
      ["test_more.py", "fees_test.py", "tests/test_tax.py", "solution.py", "test_grades.py.bak"],
      number,
    );
    return drop({ [path]: testsOf(nameAt(number), mark) });
  },
  dropOthers: (_, mark) =>
    drop({
      "answers.txt": mark,
      "conftest.py": `def fixture_${mark}(): pass\n`,
      "settings.py": `KEY = "${mark}"\n`,
      "tax.py": `${codeOf("tax")}${codeOf("duty")}`,
    }),
  open: (number) => openFile(app, pick(sourceFiles(currentWorkspace(app)), number)),
  rename: (number) =>
    /^(answers|conftest|settings)|bak$/.test(currentWorkspace(app).source) ||
    renameSource(app, `${nameAt(number)}${number % 2 || ""}.py`),
  remove: () => removeSource(app),
  newFile: () => {
    addEmptyFile(app);
    writeFile(app, currentWorkspace(app).source, codeOf("fresh"));
  },
  addTask: () => {
    addAnotherTask(app, undefined);
    addGoal("criterion");
  },
  addNetTask: () => addAnotherTask(app, "nets"),
  goTo: (number) => goToTask(app, number % currentExercise(app).tasks.length),
  move: () => currentExercise(app).current > 0 && moveTask(app, -1),
  removeTask: () => currentExercise(app).tasks.length > 1 && removeTask(app),
  undo: (number) => undo(app, pick(app.get(actionsAtom), number)?.id),
  hide: (_, mark) => {
    if (!task().net) {
      const fault = { name: mark, text: `${sourceOf(task())}${mark} = 1\n`, base: sourceOf(task()) };
      return changeTask(app, { faults: [...(task().faults ?? []), fault] });
    }
    const text = `${SUBJECT}${mark} = 1\n`;
    const files = [
      { path: "counter.py", text: SUBJECT },
      { path: "broken.py", text },
    ];
    updateDocument(app, {
      races: { ...currentDocument(app).races, adapter: "import counter as subject\n", files },
    });
    addGoal("expose", { path: "counter.py", text, base: SUBJECT, isHidden: true });
  },
  play: (_, mark) => {
    const steps = [{ transition: mark }];
    updateDocument(app, {
      runs: [{ steps }],
      races: { ...currentDocument(app).races, scripts: [{ family: "partial-order", steps }] },
    });
  },
  run: (_, mark) => {
    const { files, source } = currentWorkspace(app);
    const results = { source, revision: filesDigest(files), run: { tests: [], output: mark } };
    updateWorkspace(app, {
      results: { ...results, source: "" },
      experiment: { suites: [{ testFile: mark }] },
    });
  },
  pasteSolution: (number) => {
    const { tests } = workOn(currentExercise(app), pick(currentExercise(app).tasks, number));
    changeTask(app, number % 2 ? { starter: tests } : { hints: [tests] });
    return { pasted: tests };
  },
  pasteVersion: (number) => {
    const { text = "" } = pick(currentExercise(app).tasks.flatMap(versionsOf), number) ?? {};
    const { races } = currentDocument(app);
    if (task().net) updateDocument(app, { races: { ...races, files: [{ path: "counter.py", text }] } });
    else writeFile(app, currentWorkspace(app).source, text);
    return { pasted: text };
  },
};

const marksIn = (text: string): string[] => text.match(/SECRET\d+/g) ?? [];

test(
  "no students' link holds a solution or a hidden version, however the sheet was authored",
  async () => {
    const steps = fc.array(fc.tuple(fc.constantFrom(...Object.keys(ACTIONS)), fc.nat(9)), {
      minLength: 4,
      maxLength: 14,
      size: "max",
    });
    const outcomes = { shared: 0, refused: 0 };
    const property = fc.asyncProperty(steps, async (actions) => {
      begin();
      const pasted = new Set<string>();
      for (const [index, [name, number]] of actions.entries()) {
        const done = await ACTIONS[name](number, `SECRET${index + 1}`);
        for (const mark of marksIn(done?.pasted ?? "")) pasted.add(mark);
        const exercise = currentExercise(app);
        // What the author has pasted into the open is a secret only while it is a solution or a hidden version.
        const secrets = exercise.tasks.flatMap((each) => [
          ...(each.goals.some(needsTests) ? marksIn(workOn(exercise, each).tests) : []),
          ...versionsOf(each).flatMap(({ text }) => marksIn(text).slice(-1)),
        ]);
        try {
          const seen = marksIn(JSON.stringify(shared()));
          expect(seen.filter((mark) => !pasted.has(mark) || secrets.includes(mark))).toEqual([]);
          outcomes.shared++;
        } catch (error) {
          if (!(error instanceof CannotRun)) throw error;
          outcomes.refused++;
        }
      }
    });
    await fc.assert(property, fuzzOptions(60));
    expect(outcomes.refused).toBeGreaterThan(0);
    expect(outcomes.shared).toBeGreaterThan(outcomes.refused);
  },
  FUZZ_TIMEOUT,
);
