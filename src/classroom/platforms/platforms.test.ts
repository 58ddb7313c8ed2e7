import { strToU8, zipSync } from "fflate";
import { expect, test } from "vitest";
import { exerciseWith, GOALS, handInOf } from "../../../test/classroom";
import { parse, sandbox } from "../../../test/core";
import { readHandIns } from "../../workspace/exercises/hand-ins";
import { toLink } from "../../workspace/links/link";
import { writeWorkspaceFile } from "../../workspace/schema";
import { gradeAll } from "../grading/grade";
import { feedbackFiles } from "../grading/report";
import { sheetFor } from "./sheets";

const exercise = exerciseWith({ goals: GOALS.slice(3) });
const workOf = (name: string, answer: string) =>
  handInOf(exercise, name, { answers: { complexity: answer } });
const [right, wrong] = ["3", "4"].map((answer) => (name: string) => writeWorkspaceFile(workOf(name, answer)));
const link = (name: string) =>
  `<p><a href="${toLink(workOf(name, "3"), "https://example.org/")}">here</a></p>`;

async function graded(files: Record<string, string>) {
  const bytes = zipSync(
    Object.fromEntries(Object.entries(files).map(([path, text]) => [path, strToU8(text)])),
  );
  return gradeAll(exercise, await readHandIns([{ path: "class.zip", bytes }]), {
    parse,
    sandboxes: [sandbox],
  });
}

test("Moodle", async () => {
  const grades = await graded({
    "Zoë Ash_101_assignsubmission_file/work.json": right("Zoë"),
    "Zoë Ash_101_assignsubmission_onlinetext/onlinetext.html": "<p>See my file.</p>",
    "=Bo_Li_102_assignsubmission_onlinetext_/onlinetext.html": link("Bo"),
    "Cy Ng_103_assignsubmission_file_essay.pdf": "%PDF",
    "stray.json": right("Stray"),
  });
  expect(sheetFor("moodle", exercise, grades)).toEqual({
    csv: `Identifier,Full name,Grade,Maximum Grade,Last modified (grade),Feedback comments
Participant 101,Zoë Ash,1,1,,
Participant 102,'=Bo_Li,1,1,,
Participant 103,Cy Ng,0,1,,
`,
    warnings: [expect.stringContaining("stray.json")],
  });
  expect(feedbackFiles(exercise, grades, true)[0].path).toBe(
    "Zoë Ash_101_assignsubmission_file/feedback.txt",
  );
  expect(() => sheetFor("moodle", exercise, grades.slice(3))).toThrow(/No hand-in has an id/);
});

test("Canvas", async () => {
  const grades = await graded({
    "ashzoe_101_9002_week_1_2_a-1.json": right("Zoë"),
    "ashzoe_101_9001_week_1_2_a.json": wrong("Zoë"),
    "libo_LATE_102_9003_work.json": wrong("Bo"),
    "ngcy_103_text.html": link("Cy"),
  });
  expect(sheetFor("canvas", exercise, grades).csv).toBe(
    "Student,ID,SIS User ID,SIS Login ID,Section,Week 1\nashzoe,101,,,,1\nlibo,102,,,,0\nngcy,103,,,,1\n",
  );
  expect(grades[0].notes).toEqual(["Also sent, and not graded: ashzoe_101_9001_week_1_2_a.json."]);
  expect(feedbackFiles(exercise, grades, true)[1].path).toBe("libo_102_9003_feedback.txt");
});

test("Blackboard", async () => {
  const grades = await graded({
    "Week_1_z_ash_attempt_2026-10-02-09-00-00_work.json": right("Zoë"),
    "Week_1_z_ash_attempt_2026-10-02-09-00-00.txt": "Name: Zoë Ash (z_ash)\r\nAssignment: Week_1\r\n",
    "Week_1_z_ash_attempt_2026-09-30-23-00-00_work.json": wrong("Zoë"),
    "Week_1_z_ash_attempt_2026-09-30-23-00-00.txt": "Name: Zoë Ash (z_ash)\r\n",
    "Week_1_bli_attempt_2026-10-01-10-00-00.txt": `Name: Bo Li (bli)\nSubmission Field:\n${link("Bo")}`,
    "Week_1_cng_attempt_2026-10-01-10-00-00.txt": "Name: Cy Ng (cng)\n",
    "Week_1_d_oh_attempt_2026-10-01-10-00-00_work.json": right("Di"),
  });
  expect(sheetFor("blackboard", exercise, grades).csv).toBe(
    "Username,Week 1\nz_ash,1\nbli,1\ncng,0\nd_oh,1\n",
  );
  expect(grades[0].notes).toEqual(["This is the last of 2 attempts."]);
});

test("Brightspace", async () => {
  const grades = await graded({
    "index.html": "<html></html>",
    "101-77 - Zoë Ash - Oct 2, 2026 105 PM/work.json": right("Zoë"),
    "101-77 - Zoë Ash - Oct 2, 2026 1230 PM/work.json": wrong("Zoë"),
    "101-77 - Zoë Ash - Sep 30, 2026 1159 PM/work.json": wrong("Zoë"),
    "102-77 - Bo Li-Wu - 1 October 2026 0905 - my - work.json": wrong("Bo"),
  });
  expect(sheetFor("brightspace", exercise, grades).csv).toBe(
    "OrgDefinedId,Week 1 Points Grade,End-of-Line Indicator\n101,1,#\n102,0,#\n",
  );
  expect(grades.map(({ origin }) => origin?.name)).toEqual(["Zoë Ash", "Bo Li-Wu"]);
});

test("Gradescope", async () => {
  const grades = await graded({
    "export/submission_metadata.yml": `---
submission_9:
  :submitters:
  - :name: Zoë Ash
    :sid: 007
  :created_at: 2026-10-01 10:00:00.000000000 Z
submission_10:
  :submitters:
  - :name: Zoë Ash
    :sid: '007'
  - :name: 'Bo: Li'
    :sid:
    :email: bo@example.org
`,
    "export/submission_10/work.json": right("Zoë"),
    "export/submission_9/work.json": wrong("Zoë"),
  });
  expect(grades.map(({ origin, points }) => [origin?.id, origin?.name, points])).toEqual([
    ["007", "Zoë Ash", 1],
    ["bo@example.org", "Bo: Li", 1],
  ]);
});

test("files that are merely numbered stay apart", async () => {
  const grades = await graded({
    "hw_1_001_a.json": right("A"),
    "hw_1_002_b.json": right("B"),
    "submission_1/c.json": right("C"),
  });
  expect(grades.map(({ origin }) => origin)).toEqual([undefined, undefined, undefined]);
});
