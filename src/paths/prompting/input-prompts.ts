import { at } from "../graph/types";
import type { Path } from "../path";
import type { ParsePython } from "../syntax/parser";
import { field, withoutParentheses } from "../syntax/source";
import { calleeOf, extend, type Prompt, pathStub } from "./prompt";
import type { CodeUnderTest } from "./subject";

// Prompts that ask for calls alone. What each gives is then taken from its run.

/** Calls that did not follow the path, and what the first of them did. */
export interface Miss {
  calls: string[];
  why: string;
}

/** A small model overlooks a `not`. */
function demandOf(parse: ParsePython, condition: string): string {
  const claim = parse(condition).root.firstNamedChild?.firstNamedChild;
  return claim?.type === "not_operator"
    ? `\`${withoutParentheses(field(claim, "argument")).text}\` must be false`
    : `\`${condition}\` must be true`;
}

type Asker = { subject: CodeUnderTest; parse: ParsePython };

const MOST_PATHS_PROPOSED = 4;

function listed(lines: string[]): string {
  return [...new Set(lines)].map((line) => `- ${line}`).join("\n");
}

function askForCalls(subject: CodeUnderTest, path: Path, inputs: string): string {
  return `Write a function ${pathStub(subject, path).name} that calls ${calleeOf(subject)} five times, with five ${inputs}. Put each call on a line of its own. Write no assertion, no comment and no explanation. Reply in one Python code block.`;
}

/** Asks for calls that a search would not hit on, near the first few of the paths. */
export function proposalsPrompt({ subject, parse }: Asker, code: Prompt, paths: Path[]): Prompt {
  const cases = paths.slice(0, MOST_PATHS_PROPOSED).map(({ conditions }) =>
    conditions
      .slice(-4)
      .map(({ text }) => demandOf(parse, text))
      .join("; "),
  );
  return extend(
    code,
    `Random inputs have not reached these cases of ${subject.focal.shortName}:`,
    listed(cases),
    askForCalls(
      subject,
      at(paths, 0),
      "different inputs that are realistic and well-formed, and may reach those cases",
    ),
  );
}

/** Asks only for calls. It shows no earlier test, since a model copies those. */
export function inputsPrompt({ subject, parse }: Asker, code: Prompt, path: Path, misses: Miss[]): Prompt {
  return extend(
    code,
    `I need an input on which ${calleeOf(subject)} takes this path:`,
    listed(path.conditions.map(({ text }) => demandOf(parse, text))),
    "These calls do not take it, so do not repeat them:",
    listed(misses.flatMap(({ calls }) => calls.map((call) => `\`${call}\``))),
    misses[0]?.why.replace(/^Its?\b/, (word) => (word === "It" ? "The first" : "The first one's")) ?? "",
    askForCalls(subject, path, "new and very different inputs that may take the path"),
  );
}
