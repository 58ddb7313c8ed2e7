import { readdirSync, readFileSync } from "node:fs";
import { loadParser, startSandbox, startZ3 } from "../../src/cli/assets";
import { analyse } from "../../src/paths/analysis";
import { killMutants } from "../../src/paths/mutation/killing";
import { type Mutant, mutantsOf } from "../../src/paths/mutation/mutants";
import { runMutants } from "../../src/paths/mutation/run";
import { runTests } from "../../src/paths/run/run";
import { describeProject, type Project, withFile } from "../../src/project/project";
import { solver, TESTS } from "../solver/ours";
import { type Subject, testEvalSubjects } from "../solver/subjects";

// npm run bench:mutants [-- TESTEVAL_FOLDER [EVERY_NTH]]
// The solver's tests against each function's mutants: the cost beside one pytest run for each mutant,
// whether the two agree, and how many survivors the search then kills.

const EXAMPLES = "src/examples/paths";
const SEARCH_SECONDS = 1;
const PLAIN_SECONDS = 0.5;
/** The plain way is slow, so it gets a sample. */
const PLAIN_EVERY = 4;

const parse = await loadParser();
const [sandbox, z3] = [startSandbox(), startZ3()];
const totals = { functions: 0, mutants: 0, killed: 0, killedAfter: 0, added: 0, compared: 0, agreed: 0 };
const spent = { ours: 0, plain: 0 };

function exampleSubjects(): Subject[] {
  const sources = readdirSync(EXAMPLES).filter((name) => name.endsWith(".py"));
  return sources.flatMap((source) => {
    const files = [{ path: source, text: readFileSync(`${EXAMPLES}/${source}`, "utf8") }];
    const { functions } = parse(files[0]?.text ?? "");
    return functions.map((each) => ({ group: "examples", files, source, functions: [each], targets: [] }));
  });
}

async function timed<T>(way: keyof typeof spent, work: () => Promise<T>): Promise<T> {
  const start = performance.now();
  try {
    return await work();
  } finally {
    spent[way] += performance.now() - start;
  }
}

/** A pytest run of its own, as the page makes for the results of a test file. */
async function diesPlainly(project: Project, { text }: Mutant): Promise<boolean> {
  const mutated = { ...project, files: withFile(project.files, project.source, text) };
  const request = {
    project: mutated,
    tests: TESTS,
    seconds: PLAIN_SECONDS,
    skip: [],
    shallow: [],
    seed: 0,
  };
  let hasFailed = false;
  const reply = await sandbox
    .request("measure", request, {
      silenceSeconds: 10,
      onEvent: (event) => {
        hasFailed ||= event.type === "result" && event.result.outcome !== "passed";
      },
    })
    .catch(() => undefined);
  return hasFailed || reply?.problem !== null;
}

async function measure(subject: Subject): Promise<void> {
  const { files, source, functions } = subject;
  const module = parse(files[0]?.text ?? "");
  const focal = module.functions.find(({ line }) => line === functions[0]?.line);
  if (!focal) return;
  let text = await solver({ sandbox, z3, parse, seed: 0 }, subject, SEARCH_SECONDS);
  const project = (): Project => describeProject(withFile(files, TESTS, text), source);
  const names = async (): Promise<string[]> =>
    (await runTests(sandbox, project(), TESTS)).tests.map(({ name }) => name);

  const [mutants, tests] = [mutantsOf(module, focal), await names()];
  const kills = await timed("ours", () => runMutants(sandbox, project(), TESTS, mutants, { tests }));
  for (const [index, mutant] of mutants.entries()) {
    if ((totals.mutants + index) % PLAIN_EVERY > 0) continue;
    const agrees = (await timed("plain", () => diesPlainly(project(), mutant))) === Boolean(kills[index]);
    if (!agrees) console.error(`  The two ways disagree on ${mutant.key}`);
    totals.compared++;
    totals.agreed += Number(agrees);
  }

  const survivors = mutants.filter((_, index) => !kills[index]);
  const write = (changed: string): void => {
    text = changed;
  };
  const analysis = analyse(module, focal, { criterion: "minimal" });
  const job = { sandbox, parse, project: project(), analysis, seconds: SEARCH_SECONDS, seed: 0 };
  totals.added += await killMutants({ ...job, tests: { path: TESTS, read: () => text, write } }, survivors);
  const after = await runMutants(sandbox, project(), TESTS, survivors, { tests: await names() });
  const left = survivors.filter((_, index) => !after[index]);

  totals.functions++;
  totals.mutants += mutants.length;
  totals.killed += mutants.length - survivors.length;
  totals.killedAfter += mutants.length - left.length;
  console.error(
    `${source} ${focal.name}: ${mutants.length} mutants, ${survivors.length} survive, then ${left.length}`,
  );
  for (const { key } of left) console.error(`  ${key}`);
}

const [folder, every = "1"] = process.argv.slice(2);
const subjects = folder ? testEvalSubjects(parse, folder) : exampleSubjects();
try {
  for (const subject of subjects.filter((_, index) => index % Number(every) === 0)) await measure(subject);
} finally {
  sandbox.close();
  z3.close();
}
const [ours, plain] = [spent.ours / totals.mutants, spent.plain / totals.compared];
const cost = { msPerMutant: ours, plainMsPerMutant: plain, timesFaster: plain / ours };
console.table({
  ...totals,
  ...Object.fromEntries(Object.entries(cost).map(([name, value]) => [name, Number(value.toFixed(1))])),
});
