// Grades a class's tests, and sets beside their cost that of the last hand-ins, and that of real students' code.

import { readFileSync } from "node:fs";
import { Command } from "commander";
import { strToU8, zipSync } from "fflate";
import { exerciseOnModel } from "../../src/classroom/grading/from-model";
import { gradeAll } from "../../src/classroom/grading/grade";
import { loadParser, startSandbox } from "../../src/cli/assets";
import { describeProject } from "../../src/project/project";
import { readHandIns } from "../../src/workspace/exercises/hand-ins";
import { writeWorkspaceFile } from "../../src/workspace/schema";
import { exerciseWith, handInOf, testsOf } from "../../test/classroom";

const PARTS = 4;

const command = new Command("npm run bench:grade --")
  .argument("[classes]", "a classes.jsonl, with a model solution and right and wrong versions on each line")
  .option("--count <n>", "how many hand-ins", "200")
  .option("--jobs <n>", "how many at a time", "2")
  .parse();
const flags = command.opts<Record<"count" | "jobs", string>>();

/** No two are alike, and every five in a row are as much work as any other five. */
function testsFor(student: number): string {
  const checks = [
    `assert grade(${-student}) == "fail"`,
    'assert grade(70) == "merit"',
    'assert grade(40) == "pass"',
    'assert grade(39) == "pass"',
    'assert grade(69) == "pass"',
  ];
  return testsOf(...checks.slice(0, 1 + (student % checks.length)));
}

const exercise = exerciseWith();
const entries = Array.from({ length: Number(flags.count) }, (_, student) => {
  const handIn = handInOf(exercise, `student-${student}`, { tests: testsFor(student) });
  return [`${student}/hand-in.pathwise.json`, strToU8(writeWorkspaceFile(handIn))];
});
const handIns = await readHandIns([{ path: "class.zip", bytes: zipSync(Object.fromEntries(entries)) }]);
const sandboxes = Array.from({ length: Number(flags.jobs) }, () => startSandbox());
const parse = await loadParser();

const moments = [{ time: performance.now(), memory: 0 }];
const grades = await gradeAll(exercise, handIns, {
  parse,
  sandboxes,
  onGraded: ({ points, possible }) => {
    console.error(`${moments.length} of ${handIns.length}: ${points} / ${possible}`);
    moments.push({ time: performance.now(), memory: process.memoryUsage.rss() });
  },
});
if (grades.some(({ points }) => points === 0)) throw new Error("A hand-in with a good test got no points.");

const size = Math.floor(handIns.length / PARTS);
const secondsEach = (part: number): number =>
  ((moments[(part + 1) * size]?.time ?? 0) - (moments[part * size]?.time ?? 0)) / size / 1000;
console.table(
  Array.from({ length: PARTS }, (_, part) => ({
    "hand-ins": `${part * size + 1} to ${(part + 1) * size}`,
    "seconds each": secondsEach(part).toFixed(2),
    "against the first": (secondsEach(part) / secondsEach(0)).toFixed(2),
    "MB in the grader": Math.round((moments[(part + 1) * size]?.memory ?? 0) / 2 ** 20),
  })),
);

const secondsForTests = ((moments.at(-1)?.time ?? 0) - (moments[0]?.time ?? 0)) / handIns.length / 1000;
const rows = [];
for (const line of command.args[0] ? readFileSync(command.args[0], "utf8").trim().split("\n") : []) {
  const task: Record<"function" | "reference" | "assume", string> & Record<"right" | "wrong", string[]> =
    JSON.parse(line);
  const project = describeProject([{ path: "model.py", text: task.reference }], "model.py");
  const onModel = exerciseOnModel(parse, project, {
    function: task.function,
    assume: [task.assume],
    resultsOnly: true,
  });
  const versions = [...task.right, ...task.wrong].map((text, at) => ({
    path: `${at}.py`,
    bytes: strToU8(text),
  }));
  const start = performance.now();
  const points = (await gradeAll(onModel, await readHandIns(versions), { parse, sandboxes })).map(
    (each) => each.points,
  );
  const seconds = (performance.now() - start) / versions.length / 1000;
  rows.push({
    task: task.function,
    "right, with the point": `${points.slice(0, task.right.length).filter(Boolean).length} of ${task.right.length}`,
    "wrong, without it": `${points.slice(task.right.length).filter((each) => !each).length} of ${task.wrong.length}`,
    "seconds each": seconds.toFixed(2),
    "against tests": (seconds / secondsForTests).toFixed(2),
  });
}
for (const sandbox of sandboxes) sandbox.close();
if (rows.length > 0) console.table(rows);
