import type { ReplyChange } from "../../../llm/exchange";
import { applyEdits, replacing } from "../../syntax/edit";
import { meaningOf } from "../../syntax/import-statements";
import { mentionsOf } from "../../syntax/imports";
import type { ParsePython } from "../../syntax/parser";
import type { Support } from "../../test-file/candidate";

/** Tests share one file, so a helper or an import gets another name if its own means something else there. */
export function avoidClashes(
  parse: ParsePython,
  test: string,
  support: Support[],
  present: Support[],
  changes: ReplyChange[],
): { source: string; support: Support[] } {
  const renames = new Map<string, string>();
  const renamed = (source: string): string => {
    const { root } = parse(source);
    const edits = [...renames].flatMap(([old, name]) =>
      mentionsOf(root, old).map((node) => replacing(node, name)),
    );
    return applyEdits(source, edits);
  };
  const rename = ({ names, source, isImport }: Support): Support => {
    const alias = renames.get(names[0] ?? "");
    return {
      names: names.map((name) => renames.get(name) ?? name),
      source: !isImport ? renamed(source) : alias ? `${source.replace(/ as \w+$/, "")} as ${alias}` : source,
      isImport,
    };
  };
  const clashes = (each: Support, name: string): boolean => {
    const others = present.filter(({ names }) => names.includes(name));
    return (
      others.length > 0 && !others.some((other) => meaningOf(other.source) === meaningOf(rename(each).source))
    );
  };
  for (const each of support.toSorted((a, b) => Number(b.isImport) - Number(a.isImport))) {
    // These take more than a new name, and the writer of the test file sees to them.
    for (const name of /import_module\(|^import \w+\.\S+$/.test(each.source) ? [] : each.names) {
      for (let number = 2; clashes(each, renames.get(name) ?? name); number++)
        renames.set(name, `${name}_${number}`);
    }
  }
  for (const [old, name] of renames)
    changes.push({ note: `Renamed ${old} to ${name}, since the file has another ${old}.` });
  return { source: renamed(test), support: support.map(rename) };
}
