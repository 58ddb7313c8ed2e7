import { readFileSync } from "node:fs";
import { basename, join } from "node:path";
import { ROOT } from "../../scripts/steps.js";
import { groupBy } from "../../src/base/collections";
import { UserError } from "../../src/base/errors";
import { loadProject } from "../../src/cli/project";
import { analyse } from "../../src/paths/analysis";
import type { Plan } from "../../src/paths/experiment/plan";
import { codePrompt } from "../../src/paths/prompting/prompt";
import { isImportable } from "../../src/paths/prompting/trial";
import { inMemoryTestsFile } from "../../src/paths/run/context";
import type { ParsePython } from "../../src/paths/syntax/parser";
import { describeProject, type ProjectFile, testsPathFor } from "../../src/project/project";
import type { Sandbox } from "../../src/runtime/sandbox";
import { PYTHON } from "../solver/native";
import { packageSubjects, type Subject } from "../solver/subjects";

type Chosen = Plan["subjects"];
export type Subjects = { subjects: Chosen; files: ProjectFile[] };

export const EXAMPLES = join(ROOT, "src/examples/paths");
/** The lesson on prompts needs a function whose source it can show. */
export const OWN_SUBJECT = { file: "durations.py", function: "parse_duration" };

export const SAMPLES = ["measured", "tuning"] as const;
export type Sample = (typeof SAMPLES)[number];

/** Of each project. The bounds keep a run on two cores to about an hour. */
const FUNCTIONS = { chosen: 5, measured: 3 };
const PATHS = { fewest: 3, most: 6 };
const LONGEST_CONTEXT = 3500;

function atEvenSteps<T>(items: T[], count: number): T[] {
  const places = Array.from({ length: count }, (_, at) => Math.floor(((at + 0.5) * items.length) / count));
  return items.filter((_, at) => places.includes(at));
}

/** The small functions of a module that can be imported with no further package. */
async function fittingIn(sandbox: Sandbox, parse: ParsePython, { files, source }: Subject): Promise<Chosen> {
  const module = parse(files.find(({ path }) => path === source)?.text ?? "");
  const fitting = module.functions
    .map((focal) => analyse(module, focal, { criterion: "minimal" }))
    .filter(({ focal, paths: { length } }) => {
      const { prompt } = codePrompt({ module, focal, moduleName: source }, "context");
      const isSmall = length <= PATHS.most && prompt.length <= LONGEST_CONTEXT;
      return !focal.nested && length >= PATHS.fewest && isSmall;
    });
  const [analysis] = fitting;
  const project = describeProject(files, source);
  const tests = inMemoryTestsFile(testsPathFor(project), "");
  if (!analysis || !(await isImportable({ sandbox, parse, project, tests, analysis }))) return [];
  return fitting.map(({ focal }) => ({ file: source, function: focal.name }));
}

/** Functions of SymPrompt's projects, chosen by rule. Prompts are tuned on one sample, and measured on the other. */
export async function benchmarkSubjects(
  sandbox: Sandbox,
  parse: ParsePython,
  sample: Sample,
): Promise<Subjects> {
  const projects = [...groupBy(packageSubjects(parse, PYTHON), ({ group }) => group).values()];
  const subjects: Chosen = [];
  for (const modules of projects) {
    const fitting: Chosen = [];
    for (const module of modules) fitting.push(...(await fittingIn(sandbox, parse, module)));
    const chosen = atEvenSteps(fitting, FUNCTIONS.chosen);
    const measured = atEvenSteps(chosen, FUNCTIONS.measured);
    subjects.push(...chosen.filter((each) => measured.includes(each) === (sample === "measured")));
  }
  const files = projects
    .flatMap(([first]) => first?.files ?? [])
    .filter(({ path }) => !path.includes("/tests/"));
  const own = { path: OWN_SUBJECT.file, text: readFileSync(join(EXAMPLES, OWN_SUBJECT.file), "utf8") };
  return { subjects: sample === "measured" ? [OWN_SUBJECT, ...subjects] : subjects, files: [own, ...files] };
}

/** Each name is `FILE.py` or `FILE.py:NAME`. */
export function loadSubjects(parse: ParsePython, names: string[]): Subjects {
  const files = new Map<string, ProjectFile>();
  const subjects = names.flatMap((name) => {
    const [, path = name, wanted] = name.match(/^(.*\.py):(.+)$/) ?? [];
    const { project } = loadProject(parse, path);
    for (const file of project.files) {
      if ((files.get(file.path) ?? file).text !== file.text)
        throw new UserError(`Two files are both ${file.path}.`);
      files.set(file.path, file);
    }
    const { functions } = parse(files.get(project.source)?.text ?? "");
    const chosen = functions.filter((each) => (wanted ? each.name === wanted : !each.nested));
    if (chosen.length === 0) throw new UserError(`${basename(path)} has no function ${wanted ?? "at all"}.`);
    return chosen.map((each) => ({ file: project.source, function: each.name }));
  });
  return { subjects, files: [...files.values()] };
}
