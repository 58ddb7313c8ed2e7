import type { CheckedNet, Variable } from "./checked";
import { tokenize } from "./language/lexer";
import type { Problem } from "./net";

/** Shorter names, such as `id` or `n`, are near too many others. */
const SHORTEST = 3;

/** Whether one letter was added, dropped, changed or swapped with its neighbour. */
function isOneEditFrom(typed: string, meant: string): boolean {
  let at = 0;
  while (at < typed.length && typed[at] === meant[at]) at++;
  const [ours, theirs] = [typed.slice(at), meant.slice(at)];
  const swapped = `${ours[1]}${ours[0]}${ours.slice(2)}`;
  return [ours.slice(1), swapped].includes(theirs) || [ours, ours.slice(1)].includes(theirs.slice(1));
}

function nearMember({ name, type }: Variable): string | undefined {
  if (name.length < SHORTEST) return undefined;
  const members = type.kind === "enum" ? type.members : type.kind === "bool" ? ["True", "False"] : [];
  return members.find((member) => {
    const [typed, meant] = [name.toLowerCase(), member.slice(member.indexOf(".") + 1).toLowerCase()];
    // `seat` is a fair name for any of seat1 and seat2.
    const isNumbered = typed !== meant && typed.replace(/\d/g, "") === meant.replace(/\d/g, "");
    return !isNumbered && isOneEditFrom(typed, meant);
  });
}

/**
 * Names in patterns that are variables, and look like a misspelt member of their type. The net is valid and
 * runs, so these are only warnings. A `with` line that names the variable shows that it is meant.
 */
export function typoWarnings({ source, transitions }: CheckedNet): Problem[] {
  return transitions.flatMap(({ constraints }, index) =>
    constraints.flatMap(({ kind, site, binds }) =>
      (kind === "tokens" ? binds : []).flatMap((variable) => {
        const member = nearMember(variable);
        const { name } = variable;
        if (!member || tokenize(source.transitions[index]?.variables ?? "").some(({ text }) => text === name))
          return [];
        const message = `${name} is not declared, so it is a variable and matches any token. Did you mean ${member}?`;
        return [{ ...site, message }];
      }),
    ),
  );
}
