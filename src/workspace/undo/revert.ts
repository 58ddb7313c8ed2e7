import { describeProject, type ProjectFile, testsPathFor } from "../../project/project";
import { freePath, isTaken, withModuleRenamed } from "../../project/renaming";
import { type Change, diff, type ItemChange, isEqual, isObject, keyOf } from "./change";

/** Fields that hold a choice and no text. A choice that was made since the change stands. */
const CHOICES = new Set(["source", "function", "right", "subject", "shown", "run", "step", "marks"]);

interface Report {
  /** The new paths of files that came back beside a newer one, by their old paths. */
  renamed: Map<string, string>;
  /** Newer work stood where there is no room for both, and the result lacks it. */
  overwrites: boolean;
  /** The change was to a task or a goal that is gone, so a part of it was not reverted. */
  isPartial: boolean;
}

function isFile(item: unknown): item is ProjectFile {
  return isObject(item) && typeof item.path === "string" && !("id" in item);
}

/** A file whose path is taken comes back under another, and its tests move with it. */
function revertFiles(items: ItemChange[], now: ProjectFile[], report: Report): ProjectFile[] {
  const changes = new Map(items.map((item) => [keyOf(item.before ?? item.after), item]));
  const files = now.filter((file) => {
    const change = changes.get(file.path);
    const isSpare =
      change?.before !== undefined && (!(file.text || file.base64) || isEqual(file, change.before));
    return !isSpare && !isEqual(file, change?.after);
  });
  const back = items.flatMap(({ index, before }) => (isFile(before) ? [{ index, ...before }] : []));
  const clashing = back.filter(({ path }) => isTaken(files, path));
  // A module comes before its tests, whose path is longer.
  for (const file of clashing.toSorted((one, other) => one.path.length - other.path.length)) {
    if (!isTaken(files, file.path)) continue;
    const all = [...files, ...back];
    const path = freePath(all, file.path);
    const [old, renamed] = [describeProject(all, file.path), describeProject(all, path)];
    const tests = back.find((each) => file.path.endsWith(".py") && each.path === testsPathFor(old));
    report.renamed.set(file.path, path);
    file.path = path;
    if (!tests) continue;
    tests.path = testsPathFor(renamed);
    tests.text = withModuleRenamed(tests.text, old.module, renamed.module);
  }
  for (const { index, ...file } of back) files.splice(index, 0, file);
  return files;
}

/** The index of the item that this one has become: the one that shares most with it, or -1. */
function findEdited(list: unknown[], item: unknown, index: number): number {
  const parts = isObject(item) ? Object.entries(item).filter(([, part]) => typeof part !== "number") : [];
  const scores = list.map((each) => {
    if (isEqual(each, item)) return Infinity;
    return parts.filter(([key, part]) => part && isObject(each) && isEqual(each[key], part)).length;
  });
  const best = Math.max(1, ...scores);
  return scores[index] === best ? index : scores.indexOf(best);
}

/** An item that cannot be changed back without a loss comes back beside the newer one. */
function revertItems(items: ItemChange[], now: unknown[], report: Report): unknown[] {
  const list = [...now];
  for (const { index, before, after } of items) {
    const at = after === undefined ? -1 : findEdited(list, after, index);
    if (before === undefined) {
      if (isEqual(list[at], after)) list.splice(at, 1);
      continue;
    }
    const edited = at < 0 ? undefined : revert(diff(before, after), list[at]);
    if (edited && !edited.overwrites) {
      list[at] = edited.value;
      for (const [old, path] of edited.renamed) report.renamed.set(old, path);
    } else if (!keyOf(before) || !list.some((each) => keyOf(each) === keyOf(before))) {
      list.splice(index, 0, before);
    }
  }
  return list;
}

function revertList(change: Change & { kind: "list" }, now: unknown, report: Report): unknown[] {
  if (!Array.isArray(now)) report.overwrites = true;
  const list = Array.isArray(now) ? [...now] : [];
  for (const [id, inner] of Object.entries(change.byId)) {
    const at = list.findIndex((item) => keyOf(item) === id);
    if (at < 0) report.isPartial = true;
    else list[at] = revertPart(inner, list[at], report);
  }
  const isOfFiles = change.items.some(({ before, after }) => isFile(before ?? after));
  return (isOfFiles ? revertFiles : revertItems)(change.items, list, report);
}

function revertPart(change: Change, now: unknown, report: Report): unknown {
  if (change.kind === "list") return revertList(change, now, report);
  if (change.kind === "value") {
    if (!isEqual(now, change.after) && !isEqual(now, change.before)) report.overwrites = true;
    return change.before;
  }
  if (!isObject(now)) {
    report.isPartial = true;
    return now;
  }
  const fields = Object.entries(change.fields).map(([key, inner]) => {
    if (!CHOICES.has(key)) return [key, revertPart(inner, now[key], report)];
    const { value, overwrites } = revert(inner, now[key]);
    return [key, overwrites ? now[key] : value];
  });
  return { ...now, ...Object.fromEntries(fields) };
}

/** Takes a change back, and keeps what was done since. */
export function revert<T>(change: Change | undefined, now: T): Report & { value: T } {
  const report: Report = { renamed: new Map(), overwrites: false, isPartial: false };
  const value = change ? (revertPart(change, now, report) as T) : now;
  return { value, ...report };
}
