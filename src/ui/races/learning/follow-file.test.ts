import { expect, test } from "vitest";
import { app, firstVisit, setUpPage } from "../../../../test/page";
import { LEARNED } from "../../../races/learning/label";
import { newWorkspace } from "../../../workspace/schema";
import { currentWorkspace, writeFile } from "../../workspace/workspace";

setUpPage();

test("an edit of a file reaches a learned net's copy, unless that was edited apart or the net was written by hand", () => {
  const file = { path: "lockers.py", text: "free = 1\n" };
  const documents = [
    { text: `# ${LEARNED} Lockers.\n`, races: { files: [file] } },
    { text: `# ${LEARNED} Lockers.\n`, races: { files: [{ ...file, text: "free = 5\n" }] } },
    { text: "net Lockers\n", races: { files: [file] } },
  ];
  firstVisit({ ...newWorkspace([file], file.path), nets: { documents, open: 0 } });
  for (const text of ["free = \n", "free = 2\n"]) writeFile(app, file.path, text);
  const copies = currentWorkspace(app).nets.documents.map(({ races }) => races.files[0].text);
  expect(copies).toEqual(["free = 2\n", "free = 5\n", "free = 1\n"]);
});
