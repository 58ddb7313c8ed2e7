import { z } from "zod/mini";
import { CannotRun } from "../../base/errors";
import type { Aim } from "../marking/spoiling";
import type { TaskCode } from "../task-code";
import { byCheckedCalls, linesOf } from "./checked-calls";
import { schemaOf, stored } from "./fields";
import type { GoalKind } from "./kind";

/** Each line of `factors` is like `size in ["S", "M"]`. Students are shown them. */
const schema = schemaOf("pairs", { factors: z.string(), waived: stored.keys });
type Pairs = z.infer<typeof schema>;

function levelsOf(line: string, { parse }: TaskCode): string[] {
  const [, factor, list = ""] = line.match(/^(.+?)\s+in\s+([[({].*)$/) ?? [];
  const { root } = parse(list);
  const [values] = root.descendantsOfType(["list", "tuple", "set"]);
  const levels = values?.namedChildren.filter((each) => each?.type !== "comment") ?? [];
  if (!factor || root.hasError || levels.length < 2)
    throw new CannotRun(`"${line}" is not a factor with its levels. Write it like size in ["S", "M"].`);
  return levels.map((level) => `${/^[\p{IDC}.]+$/u.test(factor) ? factor : `(${factor})`} == ${level?.text}`);
}

function pairsOf({ factors }: Pairs, code: TaskCode): Aim[] {
  const levels = linesOf(factors).map((line) => levelsOf(line, code));
  return levels.flatMap((first, at) =>
    first.flatMap((one) =>
      levels
        .slice(at + 1)
        .flat()
        .map((other) => {
          const condition = `${one} and ${other}`;
          return { key: condition, text: condition, condition };
        }),
    ),
  );
}

export const pairs: GoalKind<Pairs> = {
  ...byCheckedCalls<Pairs>("pairs", pairsOf),
  schema,
  name: "Cover every pair of factors",
  defaults: () => ({ factors: "", waived: [] }),
  describe: () => "Check a call for each pair of values of these factors",
  detail: ({ factors }) => linesOf(factors).join("\n"),
  form: ({ factors: value }) => [
    {
      type: "lines",
      label: "Factors, each with its values",
      placeholder: 'size in ["S", "M", "L"]\nis_gift in [True, False]',
      value,
      set: (factors) => ({ factors }),
    },
  ],
};
