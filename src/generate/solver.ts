import { CannotRun } from "../judge/run";
import type { Analysis } from "../paths/analysis";
import { planSearch } from "../paths/plan";
import type { FoundTest, Project } from "../sandbox/protocol";
import { RuntimeLost, type Sandbox } from "../sandbox/sandbox";
import { docstring, indent, lastConditionInWords, pathClaim, snakeCase, testPrefix } from "./naming";
import type { Generated } from "./test-file";
import { wrapCode } from "./wrap";

const ATTEMPTS = 3;
const PATIENCE_SECONDS = 15;

export interface SolverOptions {
  seconds: number;
  seed: number;
  /** The lines of functions that get tests of their own. */
  ignoredFunctions: number[];
  signal?: AbortSignal;
  /** Called with all the tests so far, whenever they change. */
  onTests: (tests: Generated[]) => void;
  onProgress: (inputs: number) => void;
}

function toGenerated({ focal, paths }: Analysis, found: FoundTest, isAmbiguous: boolean): Generated {
  const path = paths[found.goal ?? -1];
  const base = `${testPrefix(focal)}_${snakeCase(found.behaviour)}`;
  const when = path && lastConditionInWords(path);
  const particular = [...(when ? [`${base}_when_${when}`] : []), path ? `${base}_on_path_${path.id}` : base];
  const claim = path && pathClaim(path);
  const warning =
    found.possibleBug && `Possible bug: ${found.possibleBug}, which the code does not raise on purpose.`;
  const paragraphs = [claim ?? found.purpose, warning].filter((each) => typeof each === "string");
  const body = [...indent(docstring(...paragraphs)), ...indent(found.body).flatMap(wrapCode)];
  return {
    names: isAmbiguous ? particular : [base, ...particular],
    write: (name) => [`def ${name}(${found.fixtures.join(", ")}):`, ...body].join("\n"),
    imports: found.imports,
    claim,
  };
}

function arrange(analysis: Analysis, found: FoundTest[]): Generated[] {
  const place = ({ goal, possibleBug }: FoundTest): number =>
    goal ?? analysis.paths.length + (possibleBug ? 1 : 0);
  const isAmbiguous = (test: FoundTest): boolean =>
    found.some((other) => other !== test && snakeCase(other.behaviour) === snakeCase(test.behaviour));
  return found
    .toSorted((a, b) => place(a) - place(b))
    .map((test) => toGenerated(analysis, test, isAmbiguous(test)));
}

/** Searches for a test for each path. Gives the notes that the user should see. */
export async function solve(
  sandbox: Sandbox,
  project: Project,
  analysis: Analysis,
  options: SolverOptions,
): Promise<string[]> {
  const { seconds, signal } = options;
  const plan = planSearch(analysis, options.ignoredFunctions);
  const found = new Map<string, FoundTest>();
  for (let attempt = 0; attempt < ATTEMPTS; attempt++) {
    try {
      const request = { project, plan, seconds, seed: options.seed + attempt };
      const { problem, notes } = await sandbox.request("solve", request, {
        signal,
        patience: PATIENCE_SECONDS,
        onEvent: (event) => {
          if (event.type === "progress") return options.onProgress(event.inputs);
          if (event.type === "found") found.set(event.test.key, event.test);
          else found.delete(event.key);
          options.onTests(arrange(analysis, [...found.values()]));
        },
      });
      if (problem) throw new CannotRun(problem);
      return notes;
    } catch (error) {
      // Another seed may well miss the input that did it.
      if (!(error instanceof RuntimeLost)) throw error;
      if (attempt === ATTEMPTS - 1)
        return [
          `The search ended early, because Python ${error.reason} each time: ${error.message.split("\n").at(-1)}`,
        ];
    }
  }
  return [];
}
