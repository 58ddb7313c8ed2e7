import { groupBy } from "../../src/base/collections";
import type { Exchange } from "../../src/llm/exchange";
import type { Experiment, Suite } from "../../src/llm/records";
import type { ProjectFile } from "../../src/project/project";
import { newWorkspace, type Workspace } from "../../src/workspace/schema";
import { PACKAGES } from "../solver/subjects";
import { OWN_SUBJECT } from "./subjects";

const CREDIT = `All but ${OWN_SUBJECT.function} are from ${Object.values(PACKAGES).join(", ").replaceAll("==", " ")}. Their source belongs to their authors, and is left out of the prompts and replies here.`;

const LONGEST_COINCIDENCE = 25;

/** A long line that the source has too is a copy, unless it is an import, and so are three short ones in a row. */
function withoutCopies(text: string, source: string): string {
  const theirs = new Set(source.split("\n").map((line) => line.trim()));
  const lines = text.split("\n");
  const isTheirs = (at: number): boolean => /\w/.test(lines[at] ?? "") && theirs.has(lines[at]?.trim() ?? "");
  const isTelling = (line = ""): boolean =>
    line.trim().length > LONGEST_COINCIDENCE && !/\bimport\b/.test(line);
  const isCopied = (at: number): boolean =>
    (isTheirs(at) && isTelling(lines[at])) ||
    [at - 2, at - 1, at].some((first) => [first, first + 1, first + 2].every(isTheirs));
  return lines
    .flatMap((line, at) =>
      !isCopied(at)
        ? line
        : isCopied(at - 1)
          ? []
          : line.replace(/\S.*/, "# Lines of the source are left out."),
    )
    .join("\n");
}

function exchangeWithout(exchange: Exchange, file: string, strip: (text: string) => string): Exchange {
  const { prompt, marks, reply, changes, tests } = exchange;
  const spans = [...groupBy(marks, ({ part }) => part)].map(
    ([part, pieces]) => `# Left out here: ${part}, from line ${pieces[0]?.line} of ${file}`,
  );
  return {
    ...exchange,
    prompt: prompt.slice(0, marks[0]?.start) + spans.join("\n") + strip(prompt.slice(marks.at(-1)?.end)),
    marks: [],
    reply: strip(reply),
    changes: changes.map(({ note, code }) => ({ note, code: code && strip(code) })),
    tests: tests.map((test) => ({ ...test, code: strip(test.code), verdict: strip(test.verdict) })),
  };
}

function suiteWithout(suite: Suite, source: string): Suite {
  const strip = (text: string): string => withoutCopies(text, source);
  const exchanges = suite.exchanges.map((each) => exchangeWithout(each, suite.file, strip));
  return { ...suite, testFile: strip(suite.testFile), exchanges };
}

/** The run as the page ships it, with no source but Pathwise's own. */
export function asExample(experiment: Experiment, files: ProjectFile[]): Workspace {
  const { file, function: name } = OWN_SUBJECT;
  const suites = experiment.suites.map((suite) =>
    suite.file === file
      ? suite
      : suiteWithout(suite, files.find(({ path }) => path === suite.file)?.text ?? ""),
  );
  const sources = { [file]: experiment.sources[file] ?? "" };
  return {
    ...newWorkspace(
      files.filter(({ path }) => path === file),
      file,
      name,
    ),
    view: "experiment",
    experiment: { ...experiment, credit: CREDIT, sources, suites },
  };
}
