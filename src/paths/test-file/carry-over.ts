import type { Project } from "../../project/project";
import { standInsOf, withStandIns } from "../solver/stand-ins";
import type { ParsePython } from "../syntax/parser";
import { readGenerated, toGenerated } from "./candidate";
import { guardImports } from "./guards";
import { generatedIn, headingFor, revise } from "./test-file";

/**
 * Does to `edited` what a generator did to `base` in making `generated`, for a file that its owner changed
 * meanwhile. A test that they edited or deleted stays so.
 */
export function carryOver(
  parse: ParsePython,
  project: Project,
  { base, generated, edited }: Record<"base" | "generated" | "edited", string>,
): string {
  if (edited === base) return generated;
  const tagsIn = (text: string): Map<string, string> =>
    new Map(generatedIn(parse, text).map(({ sum, tag }) => [sum, tag]));
  const [before, after] = [tagsIn(base), tagsIn(generated)];
  const standIns = standInsOf(parse, generated);
  const stubbed =
    standIns === standInsOf(parse, base)
      ? edited
      : withStandIns(parse, edited || headingFor(project), standIns);
  const revised = revise(parse, project, stubbed, {
    add: readGenerated(parse, generated, (_, sum) => !before.has(sum)).map((test) => ({
      tag: test.tag,
      test: toGenerated(test),
    })),
    remove: [...before.keys()].filter((sum) => !after.has(sum)),
    retag: new Map([...after].filter(([sum, tag]) => before.has(sum) && before.get(sum) !== tag)),
  });
  return guardImports(parse, project, revised);
}
