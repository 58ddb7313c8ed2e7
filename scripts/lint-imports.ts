import { readdirSync, readFileSync } from "node:fs";
import { importProblems } from "./layers";

const problems = readdirSync("src", { recursive: true, encoding: "utf8" })
  .map((path) => `src/${path.replaceAll("\\", "/")}`)
  .filter((path) => /(?<!\.test|\.fixture)\.tsx?$/.test(path))
  .flatMap((path) => importProblems(path, readFileSync(path, "utf8")));

if (problems.length > 0) {
  console.error(`${problems.join("\n")}\nImports point one way: see docs/architecture.md.`);
  process.exitCode = 1;
}
