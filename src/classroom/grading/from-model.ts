import { UserError } from "../../base/errors";
import { listed } from "../../base/text/plurals";
import type { ParsePython } from "../../paths/syntax/parser";
import { isScript } from "../../paths/syntax/script";
import type { Project } from "../../project/project";
import type { Exercise } from "../schema";
import { sourceOf } from "../task";

interface ModelOptions {
  function?: string;
  assume?: string[];
  resultsOnly?: boolean;
}

/** The one public function that no other calls. */
function functionIn(parse: ParsePython, project: Project, wanted: string | undefined): string {
  const functions = parse(sourceOf(project)).functions.filter((each) => !each.nested && !isScript(each));
  const isCalled = (name: string): boolean =>
    functions.some(
      ({ shortName, node }) =>
        shortName !== name &&
        shortName !== "main" &&
        node.descendantsOfType("identifier").some(({ text }) => text === name),
    );
  const found = functions.filter(({ name, shortName }) =>
    wanted ? name === wanted : !/^(_|main$|test_)/.test(shortName) && !isCalled(shortName),
  );
  if (found.length === 1 && found[0]) return found[0].name;
  const names = listed(
    functions.map(({ name }) => name),
    8,
  );
  if (functions.length === 0) throw new UserError(`${project.source} has no function.`);
  throw new UserError(
    wanted
      ? `${project.source} has no function ${wanted}. It has ${names}.`
      : `Say with --function which of these to grade: ${names}.`,
  );
}

/** An exercise of one point: to write the function that a model solution has. */
export function exerciseOnModel(parse: ParsePython, project: Project, options: ModelOptions): Exercise {
  const name = functionIn(parse, project, options.function);
  const { assume = [], resultsOnly = false } = options;
  const goal = {
    id: "1",
    kind: "model",
    points: 1,
    resultsOnly,
    assume: assume.length > 1 ? assume.map((each) => `(${each})`).join(" and ") : (assume[0] ?? ""),
  } as const;
  const task = {
    ...{
      id: "1",
      title: name,
      text: "",
      hints: [],
      files: project.files,
      source: project.source,
      function: name,
    },
    ...{
      criterion: "minimal",
      split: false,
      lockedSource: false,
      hideGenerators: true,
      hideAnswers: false,
      mode: "code",
    },
    ...{ starter: "", starterSource: "", goals: [goal] },
  } satisfies Exercise["tasks"][number];
  return { id: "model", title: name, tasks: [task], current: 0, work: {}, isAuthor: true };
}
