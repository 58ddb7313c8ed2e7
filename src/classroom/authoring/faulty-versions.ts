import { hasSubjectFault } from "../nets/documents";
import { type BaseTask, sourceOf } from "../task";
import { codeOf, tokensOf } from "../tokens";
import { changesBetween } from "./changes";

/** A faulty version of a task's source, or of its net's subject. */
export interface FaultyVersion {
  name: string;
  /** Of the file that it stands in for. */
  path: string;
  text: string;
  /** That file as it was when the version was written. It is empty if that is unknown, and absent until `withBases`. */
  base?: string;
  /** That file as it is now. */
  right: string;
  isHidden: boolean;
  /** On a net, each goal has a version of its own. */
  goalId?: string;
}

export function versionsOf(task: BaseTask): FaultyVersion[] {
  const [path, right] = [task.source, sourceOf(task)];
  const ofNet = task.goals.flatMap((goal) => {
    if (!hasSubjectFault(goal) || goal.text === undefined) return [];
    const subject = task.net?.races?.files?.find((file) => file.path === goal.path);
    return { ...goal, text: goal.text, right: subject?.text ?? "", goalId: goal.id };
  });
  return [
    ...(task.faults ?? []).map((fault) => ({ ...fault, path, right, isHidden: !task.showsFaults })),
    ...ofNet,
  ];
}

/** A version's changes to the right code, each with its statement's number. Annotations and indentation are left out. */
function placesChanged({ right, text }: FaultyVersion): { key: string; statement: number }[] {
  const tokens = tokensOf(right);
  return changesBetween(tokens, tokensOf(text)).flatMap(({ start, end, added }) => {
    const keys = added.map(({ key }) => key);
    const lone = keys.length === 0 ? tokens[start]?.key : start === end ? keys[0] : undefined;
    const isIndentation = end - start === 1 && keys.length === 1 && keys[0]?.startsWith("\n");
    if (lone === ":" || lone === "->" || isIndentation) return [];
    return { key: JSON.stringify([start, end, keys]), statement: tokens[start]?.statement ?? 0 };
  });
}

/** A move or a swap changes two places, and is one fault. */
function isRearrangement({ right, text }: FaultyVersion): boolean {
  const sorted = (code: string): string =>
    `${tokensOf(code)
      .map(({ key }) => key.trim())
      .sort()}`;
  return sorted(right) === sorted(text);
}

/**
 * Of the versions with no `base`, those that seem older than the right code. An edit to that code shows as a
 * change that several versions share, beside their own faults, or as a second change in a task's only version.
 */
function seemingStale(versions: FaultyVersion[]): Set<FaultyVersion> {
  const suspects = versions
    .filter((version) => version.base === undefined && !isRearrangement(version))
    .map((version) => ({ version, places: placesChanged(version) }));
  const stale = suspects.filter((one) => {
    const isSpread = ({ places }: typeof one): boolean =>
      new Set(places.map(({ statement }) => statement)).size > 1;
    if (versions.length === 1) return one.version.goalId === undefined && isSpread(one);
    const keys = new Set(one.places.map(({ key }) => key));
    return suspects.some((other) => {
      const shared = other.places.filter(({ key }) => keys.has(key)).length;
      const bothHaveMore = shared < Math.min(one.places.length, other.places.length);
      return (
        one.version.path === other.version.path && shared > 0 && bothHaveMore && [one, other].some(isSpread)
      );
    });
  });
  return new Set(stale.map(({ version }) => version));
}

/**
 * Gives each faulty version a `base`, which an older release did not store. A version that seems stale gets an empty
 * one at once, since it would no longer seem so after the author has mended the others.
 */
export function withBases<T extends BaseTask>(task: T): Pick<T, "faults" | "goals"> {
  const versions = versionsOf(task);
  if (versions.every(({ base }) => base !== undefined)) return { faults: task.faults, goals: task.goals };
  const suspects = seemingStale(versions);
  const based = <V extends { text?: string; base?: string }>(stored: V): V => {
    const version = versions.find(({ text, base }) => text === stored.text && base === stored.base);
    return version
      ? { ...stored, base: version.base ?? (suspects.has(version) ? "" : version.right) }
      : stored;
  };
  return {
    faults: task.faults?.map(based),
    goals: task.goals.map((goal) => (hasSubjectFault(goal) ? based(goal) : goal)),
  };
}

/** Such a version differs from the right code by more than its fault, so a test can fail on it for nothing. */
export function isStale({ base, right }: Pick<FaultyVersion, "base" | "right">): boolean {
  return base !== undefined && base !== right && codeOf(base) !== codeOf(right);
}
