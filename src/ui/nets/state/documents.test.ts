import { expect, test } from "vitest";
import { app, firstVisit, setUpPage } from "../../../../test/page";
import { netIds } from "../../../races/net-document";
import { newWorkspace, readWorkspace, writeWorkspaceFile } from "../../../workspace/schema";
import { actionsAtom } from "../../workspace/history";
import { undo } from "../../workspace/undo";
import { workspaceAtom } from "../../workspace/workspace";
import { netIdAtom, netsAtom, newDocument, openDocument, removeDocument, swapTaskNet } from "./documents";
import { selectElements, selectionAtom } from "./editor";
import { readNetAtom } from "./open-net";

setUpPage();

const ids = () => netIds(app.get(netsAtom).documents);

test("a net keeps its identity through the removal of another, a reload and an undo", () => {
  const documents = ["a", "b", "c"].map((name) => ({ text: `place ${name}` }));
  firstVisit({ ...newWorkspace([{ path: "a.py", text: "" }], "a.py"), nets: { documents, open: 0 } });
  const before = ids();
  removeDocument(app);
  expect(ids()).toEqual(before.slice(1));
  const reloaded = readWorkspace(writeWorkspaceFile(app.get(workspaceAtom)), "draft");
  expect(netIds(reloaded.nets.documents)).toEqual(before.slice(1));
  undo(app, app.get(actionsAtom)[0].id);
  expect(ids()).toEqual(before);
  openDocument(app, 2);
  removeDocument(app);
  newDocument(app);
  expect(before).not.toContain(app.get(netIdAtom));
});

test("no two nets share an identity", () => {
  const found = netIds([undefined, "0", "0", undefined].map((id) => ({ text: "", id })));
  expect(new Set(found).size).toBe(4);
  expect(found[1]).toBe("0");
});

test("a task's net that is swapped leaves nothing behind in the next", () => {
  const nets = { documents: [{ text: "place old" }], open: 0 };
  firstVisit({ ...newWorkspace([{ path: "a.py", text: "" }], "a.py"), nets });
  selectElements(app, [{ kind: "place", name: "old" }]);
  expect(app.get(selectionAtom)).toHaveLength(1);
  swapTaskNet(app, { text: "place fresh\nnonsense" });
  expect(app.get(readNetAtom).places).toEqual([{ name: "fresh" }]);
  expect(app.get(selectionAtom)).toEqual([]);
});
