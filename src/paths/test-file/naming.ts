import type { FoundTest } from "../../runtime/protocol";
import type { PythonFunction } from "../syntax/functions";
import { docstring } from "./docstring";
import type { Generated } from "./test-file";
import { indent, wrapCode } from "./wrap";

const OPERATOR_WORDS: [RegExp, string][] = [
  [/\bself\./g, ""],
  [/<=/g, " at most "],
  [/>=/g, " at least "],
  [/==/g, " is "],
  [/!=/g, " is not "],
  [/</g, " below "],
  [/>/g, " above "],
  [/%/g, " mod "],
  [/\+/g, " plus "],
  [/-(?=[\s\d])/g, " minus "],
];

function words(text: string): string[] {
  return (
    text
      .replace(/(?<=[a-z\d])(?=[A-Z])/g, " ")
      .toLowerCase()
      .match(/[a-z\d]+/g) ?? []
  );
}

/** `test_withdraw`, or `test_account_init` where the method's name alone would say little. */
export function testPrefix({ name, shortName }: PythonFunction): string {
  const subject = shortName.startsWith("__")
    ? name.replace(/#.*/, "").split(".").slice(-2).join(" ")
    : shortName;
  return ["test", ...words(subject)].join("_");
}

export function snakeCase(text: string, limit = 6): string {
  return words(text).slice(0, limit).join("_");
}

/** The last of the conditions as a few words, if they can hold it whole. */
function lastInWords(conditions: string[]): string | undefined {
  const text = conditions.findLast((each) => !each.endsWith("has no more items")) ?? "";
  const spoken = words(
    OPERATOR_WORDS.reduce((spelt, [operator, word]) => spelt.replace(operator, word), text),
  );
  return spoken.length > 0 && spoken.length <= 6 ? spoken.join("_") : undefined;
}

/** What a test is kept for, as its docstring and its name say it. */
export interface Label {
  claim: string;
  /** The conditions that its input meets. The last may end its name, where the behaviour does not tell it apart. */
  conditions: string[];
  /** An ending for its name that no other test has. */
  suffix: string;
}

/** A test from the solver as the test file takes it, with a docstring of these paragraphs. */
export function toTestFunction(
  { body, fixtures, imports }: Pick<FoundTest, "body" | "fixtures" | "imports">,
  names: string[],
  paragraphs: string[],
): Generated {
  const lines = [...indent(docstring(...paragraphs)), ...indent(body).flatMap(wrapCode)];
  return { names, imports, write: (name) => [`def ${name}(${fixtures.join(", ")}):`, ...lines].join("\n") };
}

/** Names and documents the tests. One that has no label is there for a branch or a possible bug. */
export function nameTests(focal: PythonFunction, tests: { found: FoundTest; label?: Label }[]): Generated[] {
  const behaviours = tests.map(({ found }) => snakeCase(found.behaviour));
  return tests.map(({ found, label }) => {
    const behaviour = snakeCase(found.behaviour);
    const base = `${testPrefix(focal)}_${behaviour}`;
    const when = label && lastInWords(label.conditions);
    const particular = label
      ? [...(when ? [`${base}_when_${when}`] : []), `${base}_${label.suffix}`]
      : [base];
    const isAmbiguous = behaviours.indexOf(behaviour) !== behaviours.lastIndexOf(behaviour);
    const warning = found.possibleBug && `Possible bug: ${found.possibleBug}.`;
    const paragraphs = [label?.claim ?? found.purpose, warning].filter((each) => typeof each === "string");
    const names = isAmbiguous ? particular : [base, ...particular];
    return { ...toTestFunction(found, names, paragraphs), claim: label?.claim };
  });
}
