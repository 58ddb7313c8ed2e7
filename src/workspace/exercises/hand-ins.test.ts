import fc from "fast-check";
import { strToU8, zipSync } from "fflate";
import { expect, test } from "vitest";
import { exerciseWith, handInOf, THOROUGH } from "../../../test/classroom";
import { parse } from "../../../test/core";
import { warningsAbout } from "../../classroom/grading/matching";
import { feedbackFiles, toCsv } from "../../classroom/grading/report";
import type { Grade } from "../../classroom/grading/types";
import { currentTask, workOn } from "../../classroom/schema";
import { at } from "../../paths/graph/types";
import { toLink } from "../links/link";
import { newWorkspace, writeWorkspaceFile } from "../schema";
import { addTask, openTask, settle, withSideWork } from "./exercise";
import { readHandIns } from "./hand-ins";
import { forStudents } from "./students-copy";

const exercise = exerciseWith();
const fileOf = (name: string) => writeWorkspaceFile(handInOf(exercise, name, { tests: THOROUGH }));
const linkOf = (name: string) =>
  toLink(handInOf(exercise, name, { tests: THOROUGH }), "https://example.org/p/");

async function read(files: Record<string, string | Uint8Array>) {
  const dropped = Object.entries(files).map(([path, content]) => ({ path, bytes: Buffer.from(content) }));
  return (await readHandIns(dropped)).map((each) => {
    const found = "exercise" in each ? each.exercise.student?.name : "files" in each ? "tests" : each.problem;
    return `${each.file}: ${found}`;
  });
}

test("the students' version holds neither the solution nor a faulty version", () => {
  expect(JSON.stringify(openTask(exercise, 0))).toMatch(/grade\(39\)[\s\S]*Merit from 71/);
  expect(JSON.stringify(forStudents(parse, exercise))).not.toMatch(
    /grade\(39\)|Merit from 71|>= 71|isAuthor/,
  );
});

test("one task's solution does not reach students among another task's files", () => {
  const files = ["a", "b"].flatMap((name) => [
    { path: `${name}.py`, text: "def f(): pass\n" },
    { path: `test_${name}.py`, text: `# solution to ${name}\n` },
  ]);
  const first = addTask(undefined, newWorkspace(files, "a.py", "f"));
  const both = addTask(first.exercise, { ...first, source: "b.py" });
  expect(JSON.stringify(forStudents(parse, both.exercise))).not.toContain("solution");
  expect(both.exercise.tasks.map((task) => workOn(both.exercise, task).tests)).toEqual([
    "# solution to a\n",
    "# solution to b\n",
  ]);
});

test("the file that students start with follows a renamed source, unless its author wrote it", () => {
  const starterAfterRenaming = (before: typeof exercise) => {
    const workspace = openTask(before, 0);
    const files = workspace.files.map((file) => ({ ...file, path: file.path.replace("grades", "marks") }));
    return currentTask(settle({ ...workspace, files, source: "marks.py" })).starter;
  };
  expect(starterAfterRenaming(exercise)).toBe("from marks import grade\n\n\n");
  expect(starterAfterRenaming(exerciseWith({ starter: "# Begin here\n" }))).toBe("# Begin here\n");
});

test("a net that was made beside an exercise goes along to the next task, or is said not to fit", () => {
  const netsOf = (text: string) => ({ documents: [{ text }], open: 0 });
  const before = { ...openTask(exercise, 0), nets: netsOf("place mine") };
  const taskOn = (text: string) => addTask(exercise, { ...before, view: "nets", nets: netsOf(text) });
  expect(withSideWork(openTask(exercise, 0), before)).toEqual({ workspace: before, isWhole: true });
  expect(withSideWork(taskOn("place mine"), before).isWhole).toBe(true);
  expect(withSideWork(taskOn("place other"), before)).toMatchObject({
    workspace: { nets: netsOf("place other") },
    isWhole: false,
  });
  expect(withSideWork(openTask(exercise, 0), taskOn("place other")).workspace.nets).toBeUndefined();
});

test("an LLM's replies outlast a visit to another task", () => {
  const transcripts = [{ source: "a.py", subject: "symprompt f 1", functionIndex: 0, inputs: "", value: [] }];
  const before = { ...openTask(exercise, 0), transcripts };
  const away = withSideWork(addTask(exercise, before), before).workspace;
  expect(withSideWork(openTask(away.exercise, 0), away).workspace.transcripts).toEqual(transcripts);
});

test("a student's renamed source is still there when they come back to the task", () => {
  const mine = { path: "mine.py", text: "# edited\n" };
  const settled = settle({ ...forStudents(parse, exercise), files: [mine], source: mine.path });
  expect(openTask(settled, 0).files).toEqual([...currentTask(exercise).files, mine]);
});

test("what stands in the editor outranks what was last folded into the exercise", () => {
  const workspace = forStudents(parse, exercise);
  workspace.files = workspace.files.map((file) => ({ ...file, text: `${file.text}# edited\n` }));
  const settled = settle(workspace);
  expect(workOn(settled, currentTask(settled)).tests).toContain("# edited");
  expect(currentTask(settled).files).toEqual(currentTask(exercise).files);
  expect(openTask(settled, 0).files).toEqual(workspace.files);
});

test.each([
  ["CRLF and a byte-order mark", `\ufeff${fileOf("a").replaceAll("\n", "\r\n")}`],
  ["UTF-16", Buffer.from(`\ufeff${fileOf("a")}`, "utf16le")],
  ["a Markdown fence", `\`\`\`json\n${fileOf("a")}\`\`\`\n`],
  ["a link in a sentence", `Here it is: ${linkOf("a")}. Thanks!`],
  ["a link that mail has wrapped", linkOf("a").replace(/.{70}/g, "$&\r\n")],
  ["an anchor whose text is cut", `<p><a href="${linkOf("a")}">${linkOf("a").slice(0, 80)}…</a></p>`],
  [
    "a redirecting page",
    `<meta http-equiv="Refresh" content="0; url=${linkOf("a")}" /><a href="${linkOf("a")}">`,
  ],
  ["a page in Latin-1", Buffer.from(`<p>Voilà ${linkOf("a")}</p>`, "latin1")],
  ["a Windows shortcut", `[InternetShortcut]\r\nURL=${linkOf("a")}\r\n`],
])("a hand-in is read from %s", async (_, content) => {
  expect(await read({ sent: content })).toEqual(["sent: a"]);
});

test("a test file that is not text is refused, and not marked with changed strings", async () => {
  expect(await read({ "a.py": Buffer.from(`${THOROUGH}NAME = "Zoé"\n`, "latin1") })).toEqual([
    expect.stringMatching(/^a.py: a.py, line \d+: the text cannot be read as UTF-8/),
  ]);
});

test("a test file that quotes the exercise's link is graded for its tests", async () => {
  const link = toLink(forStudents(parse, exercise), "https://example.org/p/");
  expect(await read({ "a.py": `# ${link}\n${THOROUGH}`, "b.py": `# ${linkOf("b")}\n` })).toEqual([
    "a.py: tests",
    "b.py: b",
  ]);
});

test("a hand-in with fields of a newer release gets a note, as a file and as a link", async () => {
  const newer = { ...handInOf(exercise, "a", {}), attachments: [] };
  const sent = [writeWorkspaceFile(newer), toLink(newer, "https://example.org/"), fileOf("a")];
  const note = "Left out, as only a newer Pathwise can read them: attachments.";
  expect(
    (await readHandIns(sent.map((text) => ({ path: "a", bytes: strToU8(text) })))).map((handIn) =>
      warningsAbout(exercise, handIn),
    ),
  ).toEqual([[note], [note], []]);
});

test("a hand-in gets a note if the exercise has changed in what its work rests on, and only then", () => {
  const options = [{ text: "Yes" }, { text: "No" }];
  const choice = { id: "q", kind: "choice" as const, points: 1, question: "Is it?", options, right: 0 };
  const published = exerciseWith({ goals: [choice] });
  const handIn = { file: "a", exercise: handInOf(published, "a", {}).exercise };
  const after = (change: object) =>
    warningsAbout({ ...published, tasks: [{ ...currentTask(published), ...change }] }, handIn);
  expect(after({ text: "Reworded", faults: [], goals: [{ ...choice, points: 2, right: 1 }] })).toEqual([]);
  const asked = ["Its copy of Task 1 has other questions."];
  expect(after({ goals: [{ ...choice, options: options.toReversed() }] })).toEqual(asked);
  expect(after({ goals: [{ ...choice, id: "again" }] })).toEqual(asked);
  expect(after({ split: true })).toEqual(["Its copy of Task 1 has other code."]);
  expect(after({ id: "again" })).toEqual(["It was made from a version without Task 1."]);
});

test("a bare test file that fits none of several tasks is said not to have run", () => {
  const bare = (file: string) => ({ file, files: [{ path: file, text: THOROUGH }] });
  const { exercise: sheet } = addTask(exercise, openTask(exercise, 0));
  expect(warningsAbout(sheet, bare("x/test_grades.py"))).toEqual([]);
  expect(warningsAbout(sheet, bare("x/mine.py"))).toEqual([expect.stringContaining("was not run")]);
});

test("a form's export gives a row for each link", async () => {
  expect(
    await read({
      "form.csv": `time,link\n1,"${linkOf("a")}"\n2,${linkOf("b").slice(0, 200)}\n3,${linkOf("c")}\n`,
    }),
  ).toEqual([
    "form.csv (link 1): a",
    expect.stringMatching(/link 2\): This link (was cut short|is damaged)/),
    "form.csv (link 3): c",
  ]);
});

test("in a platform's zip, a bad file costs only its own row", async () => {
  const zip = zipSync({
    "A_1_assignsubmission_file_/work.json": strToU8(fileOf("a")),
    "B_2/work.zip": zipSync({ "work.pathwise.json": strToU8(fileOf("b")) }),
    "C_3/cut.json": strToU8(fileOf("c").slice(0, 300)),
    "D_4/essay.pdf": new Uint8Array([37, 80, 0, 255]),
    "E_5\\test_grades.py": strToU8(THOROUGH),
    "F_6/work.zip": strToU8("not a zip"),
    "G_7/huge.txt": new Uint8Array(17 * 2 ** 20),
    "__MACOSX/._work.json": strToU8("x"),
    "H_8/onlinetext.html": strToU8(`<p>${linkOf("h")}</p>`),
  });
  expect(await read({ "class.zip": zip })).toEqual([
    "A_1_assignsubmission_file_/work.json: a",
    "B_2/work.zip/work.pathwise.json: b",
    expect.stringContaining("cut.json: This file is damaged or cut short"),
    expect.stringContaining("essay.pdf: This is not a hand-in"),
    "E_5/test_grades.py: tests",
    "F_6/work.zip: This zip is damaged or cut short.",
    "G_7/huge.txt: This file is too large.",
    "H_8/onlinetext.html: h",
  ]);
});

test("a hand-in that a zip has altered is not graded as if it were whole", async () => {
  const zip = Buffer.from(zipSync({ "a.py": strToU8(THOROUGH), "b.py": strToU8(THOROUGH) }, { level: 0 }));
  zip.write("38", zip.indexOf("39)"));
  expect(await read({ "class.zip": zip })).toEqual([
    expect.stringMatching(/^a.py: .*damaged/),
    "b.py: tests",
  ]);
});

test("no damage to a zip, a file or a link makes the reader throw", async () => {
  const samples = [zipSync({ "a.json": strToU8(fileOf("a")) }), strToU8(fileOf("a")), strToU8(linkOf("a"))];
  const edits = fc.array(fc.tuple(fc.nat(), fc.nat(255)), { minLength: 1, maxLength: 4 });
  await fc.assert(
    fc.asyncProperty(fc.nat(2), edits, async (kind, changes) => {
      const bytes = at(samples, kind).slice();
      for (const [place, byte] of changes) bytes[place % bytes.length] = byte;
      expect((await readHandIns([{ path: kind === 0 ? "a.zip" : "a", bytes }])).length).toBeGreaterThan(0);
    }),
    { seed: 5, numRuns: 400 },
  );
});

const gradeNamed = (name: string): Grade => ({
  file: name,
  name,
  id: name,
  points: 0,
  possible: 1,
  notes: [name],
  forLecturer: [],
  bases: [],
  fingerprint: [],
  tasks: [],
});

test("no name becomes a formula, or another row, whichever separator a spreadsheet expects", () => {
  const pieces = fc.constantFrom(
    "=",
    "+",
    "-",
    "@",
    "＝",
    '"',
    ",",
    ";",
    "\t",
    "\r",
    "\n",
    " ",
    "\u200b",
    "SUM(A1)",
  );
  fc.assert(
    fc.property(fc.string({ unit: pieces, maxLength: 6 }), (name) => {
      const [, row = "", ...rest] = toCsv(exercise, [gradeNamed(name)]).split(/[\r\n]/);
      expect(rest).toEqual([""]);
      const cells = [...`${row},`.matchAll(/("(?:[^"]|"")*"|[^",]*),/gy)].map(([, text = ""]) => text);
      expect(cells).toHaveLength(10);
      for (const text of [...cells, ...row.split(/[;\t]/)])
        expect(text).not.toMatch(/^["\s\u200b]*[=+\-@＝]/);
    }),
    { seed: 5, numRuns: 1000 },
  );
  expect(toCsv(exercise, [gradeNamed("Zoë O'Neil-Smith")])).toContain("\nZoë O'Neil-Smith,");
});

test("feedback files have safe names that differ", () => {
  const grades = ["../../x", "Ab", "aB", ""].map((name) => ({ ...gradeNamed(name), id: "" }));
  expect(feedbackFiles(exercise, grades).map(({ path }) => path)).toEqual([
    "x-feedback.txt",
    "Ab-feedback.txt",
    "aB-2-feedback.txt",
    "unnamed-feedback.txt",
  ]);
});
