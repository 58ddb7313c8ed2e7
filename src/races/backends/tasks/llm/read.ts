import { blocksOf } from "../../../../llm/code-blocks";
import type { ReplyChange } from "../../../../llm/exchange";
import type { Reply } from "../../../../llm/llm";
import { chooseTest, USES_RUN } from "../../../llm/concretise/dialect";

export const PYTHON_HEADER = "async def scenario(run, adapter):";

/** A statement at the top of a reply's code, and the names that it binds. */
interface Part {
  text: string;
  names: string[];
}

function namesOf(text: string): string[] {
  const imported = text.match(/^(?:from \S+ )?import (.*)/s)?.[1];
  if (imported) return imported.match(/\w+/g) ?? [];
  const [, defined, assigned] = text.match(/^(?:(?:async )?def|class) (\w+)|^(\w+) ?=/) ?? [];
  return [defined ?? assigned ?? []].flat();
}

/** Splits code by its indentation alone, so that a test with a syntax error is still found, and CPython can say what it is. */
function partsOf(code: string): Part[] {
  const texts = code.split(/\n(?=[^\s)\]}#])/).map((text) => text.trimEnd());
  return texts.filter(Boolean).map((text) => ({ text, names: namesOf(text) }));
}

/** Keeps only the test and what it uses, since a reply often adds a `main` or an API of its own. */
function withWhatItUses(test: Part, parts: Part[], changes: ReplyChange[]): string {
  const byName = new Map(parts.flatMap((part) => part.names.map((name) => [name, part])));
  // The harness gives the first two, whatever the reply defines.
  for (const name of ["run", "adapter", "scenario"]) byName.delete(name);
  const kept = new Set([test]);
  for (const { text } of kept)
    for (const [name] of text.replace(/"[^"\n]*"|'[^'\n]*'|#.*/g, "").matchAll(/(?<![\w.])\w+/g))
      kept.add(byName.get(name) ?? test);
  const textsOf = (isKept: boolean) =>
    parts.filter((part) => kept.has(part) === isKept).map(({ text }) => text);
  if (kept.size < parts.length)
    changes.push({ note: "Left out what the test does not use.", code: textsOf(false).join("\n") });
  return textsOf(true).join("\n\n");
}

export function readPythonTest(
  { text, isCut }: Pick<Reply, "text" | "isCut">,
  changes: ReplyChange[],
): string {
  const blocks = blocksOf(text, isCut, changes);
  const parts = blocks.flatMap(partsOf);
  const test = chooseTest(
    parts
      .filter(({ text }) => /^(async )?def /.test(text))
      .map((part) => ({
        part,
        name: part.names.join(),
        text: part.text,
        isCut: isCut && part === parts.at(-1),
      })),
  )?.part;
  if (!test) {
    const bare = blocks.findLast((block) => USES_RUN.test(block));
    if (bare) changes.push({ note: "Put the bare statements into scenario." });
    return bare ? `${PYTHON_HEADER}\n${bare.replace(/^(?=.)/gm, "    ")}` : "";
  }
  const header = test.text.match(/^(async )?def \w+\([^()\n]*\)( -> None)?:/)?.[0];
  if (header && header !== PYTHON_HEADER) {
    changes.push({ note: "Gave the test the first line that was asked for.", code: header });
    test.text = PYTHON_HEADER + test.text.slice(header.length);
  }
  return withWhatItUses(test, parts, changes);
}
