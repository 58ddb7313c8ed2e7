import fc from "fast-check";
import { expect, test } from "vitest";
import { app, firstVisit, setUpPage } from "../../../test/page";
import { newWorkspace } from "../../workspace/schema";
import { actionsAtom } from "./history";
import { undo, undoable } from "./undo";
import { editText, undoEdit } from "./undo-text";
import { currentWorkspace, textOf, writeFile } from "./workspace";

setUpPage();

const open = () =>
  firstVisit(
    newWorkspace(
      ["a.py", "b.py"].map((path) => ({ path, text: "" })),
      "a.py",
    ),
  );
const file = (id: string) => ({
  id,
  text: textOf(currentWorkspace(app), id),
  write: (text) => writeFile(app, id, text),
});

test("each text goes back through its own versions and forward again, whoever wrote them", () => {
  const change = fc.record({
    id: fc.constantFrom("a.py", "b.py"),
    text: fc.string({ maxLength: 2 }),
    isTyped: fc.boolean(),
  });
  fc.assert(
    fc.property(fc.array(change), (changes) => {
      open();
      const versions = { "a.py": ["", "first"], "b.py": ["", "first"] };
      for (const id in versions) editText(app, file(id), "first");
      for (const { id, text, isTyped } of changes) {
        if (text === file(id).text) continue;
        versions[id].push(text);
        if (isTyped) editText(app, file(id), text);
        else {
          writeFile(app, id, text);
          editText(app, file(id), text);
        }
      }
      for (const [id, texts] of Object.entries(versions)) {
        expect(texts.map(() => undoEdit(app, file(id), "undo"))).toEqual([
          ...texts.toReversed().slice(1),
          undefined,
        ]);
        expect(texts.map(() => undoEdit(app, file(id), "redo"))).toEqual([...texts.slice(1), undefined]);
      }
    }),
    { seed: 13, numRuns: 60 },
  );
});

test("typing in one line is one step, and an edit after an undo ends the redo", () => {
  open();
  for (const text of ["x", "x ", "x ="]) editText(app, file("a.py"), text, "line 1");
  editText(app, file("a.py"), "x =\ny", "line 2");
  expect(undoEdit(app, file("a.py"), "undo")).toBe("x =");
  editText(app, file("a.py"), "x = 1", "line 1");
  expect(undoEdit(app, file("a.py"), "redo")).toBeUndefined();
  expect([1, 2].map(() => undoEdit(app, file("a.py"), "undo"))).toEqual(["x =", ""]);
});

test("undoing an action leaves the edits of other texts to be undone", () => {
  open();
  editText(app, file("a.py"), "typed");
  undoable(app, "Replaced b.py.", () => writeFile(app, "b.py", "replaced"));
  undo(app, app.get(actionsAtom)[0].id);
  expect([file("b.py").text, undoEdit(app, file("a.py"), "undo")]).toEqual(["", ""]);
});

test("another workspace starts with no history", () => {
  open();
  editText(app, file("a.py"), "typed");
  open();
  expect(undoEdit(app, file("a.py"), "undo")).toBeUndefined();
});
