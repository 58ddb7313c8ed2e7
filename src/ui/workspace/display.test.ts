import { expect, it } from "vitest";
import { app, setUpPage } from "../../../test/page";
import { displayAtom } from "./display";
import { restrictionsAtom } from "./restrictions";
import { select, updateWorkspace } from "./workspace";

setUpPage();

it("reveals each new list of paths from its start", () => {
  const revealed: unknown[] = [];
  app.watch(restrictionsAtom, (restrictions) => revealed.push(restrictions.revealed));
  app.update(displayAtom, { reveal: 2 });
  select(app, { kind: "path", id: 2 });
  for (const criterion of ["prime", "minimal"] as const) updateWorkspace(app, { criterion });
  app.update(displayAtom, { reveal: 1 });
  expect(revealed).toEqual([2, 0, 1]);
});
