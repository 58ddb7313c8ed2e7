import fc from "fast-check";
import { strToU8, zipSync } from "fflate";
import { expect, test } from "vitest";
import { exerciseWith, handInOf, THOROUGH } from "../../test/classroom";
import { at } from "../paths/graph/types";
import { toLink } from "../workspace/link";
import { writeWorkspaceFile } from "../workspace/schema";
import { currentTask, forStudents, openTask, settle, workOn } from "./exercise";
import type { Grade } from "./grade";
import { readHandIns } from "./hand-ins";
import { feedbackFiles, toCsv } from "./report";

const exercise = exerciseWith();
const fileOf = (name: string) => writeWorkspaceFile(handInOf(exercise, name, { tests: THOROUGH }));
const linkOf = (name: string) =>
  toLink(handInOf(exercise, name, { tests: THOROUGH }), "https://example.org/p/");

function read(files: Record<string, string | Uint8Array>) {
  const dropped = Object.entries(files).map(([path, content]) => ({ path, bytes: Buffer.from(content) }));
  return readHandIns(dropped).map((each) => {
    const found = "exercise" in each ? each.exercise.student?.name : "tests" in each ? "tests" : each.problem;
    return `${each.file}: ${found}`;
  });
}

test("the students' version holds neither the solution nor a faulty version", () => {
  expect(JSON.stringify(openTask(exercise, 0))).toMatch(/grade\(39\)[\s\S]*Merit from 71/);
  expect(JSON.stringify(forStudents(exercise))).not.toMatch(/grade\(39\)|Merit from 71|>= 71|isAuthor/);
});

test("what stands in the editor outranks what was last folded into the exercise", () => {
  const workspace = forStudents(exercise);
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
])("a hand-in is read from %s", (_, content) => {
  expect(read({ sent: content })).toEqual(["sent: a"]);
});

test("a form's export gives a row for each link", () => {
  expect(
    read({ "form.csv": `time,link\n1,"${linkOf("a")}"\n2,${linkOf("b").slice(0, 200)}\n3,${linkOf("c")}\n` }),
  ).toEqual([
    "form.csv (link 1): a",
    expect.stringMatching(/link 2\): This link (was cut short|is damaged)/),
    "form.csv (link 3): c",
  ]);
});

test("in a platform's zip, a bad file costs only its own row", () => {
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
  expect(read({ "class.zip": zip })).toEqual([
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

test("no damage to a zip, a file or a link makes the reader throw", () => {
  const samples = [zipSync({ "a.json": strToU8(fileOf("a")) }), strToU8(fileOf("a")), strToU8(linkOf("a"))];
  const edits = fc.array(fc.tuple(fc.nat(), fc.nat(255)), { minLength: 1, maxLength: 4 });
  fc.assert(
    fc.property(fc.nat(2), edits, (kind, changes) => {
      const bytes = at(samples, kind).slice();
      for (const [place, byte] of changes) bytes[place % bytes.length] = byte;
      expect(readHandIns([{ path: kind === 0 ? "a.zip" : "a", bytes }]).length).toBeGreaterThan(0);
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
