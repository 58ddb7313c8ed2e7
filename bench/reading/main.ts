// npm run bench:reading -- FOLDER...
// Reads every Python file in the folders, and compares its functions, statements and operands with `ast`'s.
// PATHWISE_NATIVE_PYTHON names a CPython 3.14.

import { spawn } from "node:child_process";
import { createInterface } from "node:readline";
import { loadParser } from "../../src/cli/assets";
import { compare, type Outline } from "./compare";

const parse = await loadParser();
const python = process.env.PATHWISE_NATIVE_PYTHON ?? "python3.14";
const rows = [];
for (const folder of process.argv.slice(2)) {
  const row = { folder, files: 0, functions: 0, "files read otherwise": 0, "functions refused": 0 };
  const child = spawn(python, ["bench/reading/outline.py", folder], { stdio: ["ignore", "pipe", "inherit"] });
  for await (const line of createInterface(child.stdout)) {
    const outline: Outline = JSON.parse(line);
    const module = parse(outline.text);
    const { differences, refusals } = compare(module, outline);
    for (const each of [...differences, ...refusals]) console.log(`${outline.path}: ${each}`);
    row.files++;
    row.functions += outline.functions.length;
    row["files read otherwise"] += Number(differences.length > 0);
    row["functions refused"] += refusals.length;
    for (const tree of new Set([module.root.tree, module.bases.plain.tree, module.bases.masked?.tree]))
      tree?.delete();
  }
  rows.push(row);
}
console.table(rows);
if (rows.some((row) => row["files read otherwise"] > 0)) process.exitCode = 1;
