import { expect, test } from "vitest";
import { importProblems } from "../scripts/layers";

test.each([
  ["src/paths/run/a.ts", 'import { a } from "../../races/search/b";'],
  ["src/nets/a.ts", 'import type { A } from "../paths/b";'],
  ["src/ui/nets/a.tsx", 'import {\n  a,\n} from "../races/b";'],
  ["src/ui/nets/canvas/a.tsx", 'import "../../paths/graph.css";'],
  ["src/ui/kit/a.ts", 'export { a } from "../workspace/b";'],
  ["src/ui/paths/a.ts", 'const later = () => import("../app/b");'],
  ["src/ui/nets/a.ts", 'new Worker(new URL("../races/worker.ts", import.meta.url));'],
  ["src/cli/a.ts", 'import { a } from "../ui/kit/b";'],
  ["src/paths/a.ts", 'import { readFileSync } from "node:fs";'],
  ["src/classroom/a.ts", 'import { atom } from "jotai/vanilla";'],
  ["src/new/a.ts", ""],
])("the linter refuses %s: %s", (path, text) => {
  expect(importProblems(path, text)).toHaveLength(1);
});

test.each([
  ["src/ui/nets/a.ts", 'import { a } from "../../races/b";'],
  ["src/ui/kit/a.ts", 'import type { A } from "../../workspace/b";'],
  ["src/races/backends/tasks/a.ts", 'import { a } from "../../llm/b";'],
  ["src/runtime/node/a.ts", 'import { fork } from "node:child_process";'],
])("the linter allows %s: %s", (path, text) => {
  expect(importProblems(path, text)).toEqual([]);
});
