import type { PythonFunction } from "../syntax/functions";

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
export function lastInWords(conditions: string[]): string | undefined {
  const text = conditions.findLast((each) => !each.endsWith("has no more items")) ?? "";
  const spoken = words(
    OPERATOR_WORDS.reduce((spelt, [operator, word]) => spelt.replace(operator, word), text),
  );
  return spoken.length > 0 && spoken.length <= 6 ? spoken.join("_") : undefined;
}
