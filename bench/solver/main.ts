// The solver beside Pynguin and CrossHair. Each is scored by its exported file, run natively.

import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { Command } from "commander";
import { loadParser } from "../../src/cli/assets";
import { PYTHON } from "./native";
import { RESULTS, solver, solverOnTargets, type Tools } from "./ours";
import { crossHair, pynguin } from "./peers";
import { type Score, score } from "./score";
import { librarySubjects, packageSubjects, type Subject, testEvalSubjects } from "./subjects";
import { shareOut, startWorkers, stopWorkers } from "./workers";

const NOT_FOR_PEERS = "not given to the peers";

interface Entrant {
  set: "branches" | "targets" | "packages" | "libraries";
  tool: string;
  /** For each function, or each target. */
  seconds: number;
  generate: (tools: Tools, subject: Subject, seconds: number) => Promise<string>;
}

const INSTALLED: Record<string, typeof packageSubjects> = {
  packages: packageSubjects,
  libraries: librarySubjects,
};

const ENTRANTS: Entrant[] = [
  { set: "packages", tool: "pathwise", seconds: 3, generate: solver },
  { set: "libraries", tool: "pathwise", seconds: 15, generate: solver },
  { set: "branches", tool: "pathwise", seconds: 3, generate: solver },
  { set: "targets", tool: "pathwise", seconds: 1, generate: solverOnTargets },
  {
    set: "packages",
    tool: "pynguin",
    seconds: 3,
    generate: (_, subject, seconds) => pynguin(subject, seconds * subject.functions.length),
  },
  {
    set: "libraries",
    tool: "pynguin",
    seconds: 15,
    generate: (_, subject, seconds) => pynguin(subject, seconds * subject.functions.length),
  },
  {
    set: "branches",
    tool: "pynguin",
    seconds: 10,
    generate: (_, subject, seconds) => pynguin(subject, seconds),
  },
  {
    set: "branches",
    tool: "crosshair",
    seconds: 10,
    generate: (_, subject, seconds) => crossHair(subject, seconds),
  },
];

const program = new Command("npm run bench:solver --")
  .argument("<testeval>", "the folder that holds TestEval's programs.jsonl")
  .option("--sets <names>", "which sets", "branches,targets,packages,libraries")
  .option("--tools <names>", "which generators", "pathwise,pynguin,crosshair")
  .option("--only <pattern>", "only the files whose path matches", "")
  .option("--peer-stride <n>", "give the peers only every n-th TestEval program", "1")
  .option("--jobs <n>", "how many at a time", "1")
  .option("--seed <n>", "the solver's seed", "0")
  .parse();
const flags = program.opts<Record<"peerStride" | "sets" | "tools" | "only" | "jobs" | "seed", string>>();

/** One share for each unit that the set's mean is over: a file, a target or a function. */
function sharesOf({ set }: Entrant, { functions, targets }: Subject, found: Score): number[] {
  if (set === "branches") return [found.file ?? 0];
  if (set === "targets") return targets.map((_, index) => Number(found.followed?.[index] ?? false));
  return functions.map(({ line }) => found.functions?.[line] ?? 0);
}

const mean = (shares: number[]): string =>
  `${((100 * shares.reduce((sum, share) => sum + share, 0)) / shares.length).toFixed(2)}%`;

async function runEntrant(entrant: Entrant, subjects: Subject[], workers: Tools[]): Promise<object[]> {
  const folder = join(RESULTS, `${entrant.set}-${entrant.tool}`);
  mkdirSync(folder, { recursive: true });
  const rows = await shareOut(workers, subjects, async (tools, subject) => {
    const start = performance.now();
    const text = await entrant
      .generate(tools, subject, entrant.seconds)
      .catch((error: Error) => `# ${JSON.stringify(error.message)}`);
    const seconds = (performance.now() - start) / 1000;
    const found = await score(subject, text, entrant.set === "targets");
    const shares = sharesOf(entrant, subject, found);
    const name = join(folder, subject.source.replaceAll("/", "."));
    writeFileSync(name, text);
    writeFileSync(`${name}.json`, JSON.stringify({ ...found, shares, seconds, names: subject.functions }));
    console.error(
      `${entrant.set} ${entrant.tool} ${subject.source}: ${mean(shares)} in ${seconds.toFixed(1)} s${found.failed.length > 0 ? `, ${found.failed.length} FAILED` : ""}`,
    );
    return { group: subject.group, shares, seconds, empty: found.tests === 0, found };
  });
  const groups = [...new Set(rows.map(({ group }) => group))];
  return [...(groups.length > 1 ? groups : []), "all"].map((group) => {
    const part = rows.filter((row) => group === "all" || row.group === group);
    const total = (of: (row: (typeof rows)[number]) => number): number =>
      Math.round(part.reduce((sum, row) => sum + of(row), 0));
    const shares = part.flatMap((row) => row.shares);
    const { set, tool, seconds: budget } = entrant;
    return {
      set,
      tool,
      budget,
      group,
      units: shares.length,
      mean: mean(shares),
      tests: total(({ found }) => found.tests),
      failing: total(({ found }) => found.failed.length),
      "files with no test": total(({ empty }) => Number(empty)),
      seconds: total(({ seconds }) => seconds),
    };
  });
}

const parse = await loadParser();
const workers = startWorkers(parse, flags);
const table: object[] = [];
for (const entrant of ENTRANTS.filter(
  ({ set, tool }) => flags.sets.includes(set) && flags.tools.includes(tool),
)) {
  const installed = INSTALLED[entrant.set];
  const subjects = installed ? installed(parse, PYTHON) : testEvalSubjects(parse, program.args[0] ?? "");
  const chosen = subjects.filter(
    ({ source, targets }) =>
      new RegExp(flags.only).test(source) && (entrant.set !== "targets" || targets.length > 0),
  );
  const stride = entrant.set === "branches" ? Number(flags.peerStride) : 1;
  const grouped = chosen.map((subject, index) =>
    index % stride === 0 ? subject : { ...subject, group: NOT_FOR_PEERS },
  );
  table.push(
    ...(await runEntrant(
      entrant,
      grouped.filter(({ group }) => entrant.tool === "pathwise" || group !== NOT_FOR_PEERS),
      workers,
    )),
  );
  console.error(table.at(-1));
}
stopWorkers(workers);
console.table(table);
console.log(`The exported files are in ${RESULTS}.`);
