import { digest } from "../../base/digest";
import { listed } from "../../base/text/plurals";
import { isBuiltin } from "../../paths/syntax/builtins";
import { firstSourceOf, ownSourceIn } from "../modes";
import type { Task } from "../schema";
import type { MarkedWork } from "../task";
import { tokensOf } from "../tokens";
import type { Grade } from "./types";

// Points out hand-ins that differ in little but names, comments and layout. It compares runs of tokens, as Moss does.

const RUN = 8;
/** Two short answers can be alike by chance. */
const LEAST_RUNS = 60;
const LEAST_SHARE = 0.8;
/** In a class of so many, what over half of it wrote is the obvious answer. */
const LARGE_CLASS = 10;
const MOST_CHARACTERS = 50_000;
const KEYWORD =
  /^(and|as|assert|async|await|break|class|continue|def|del|elif|else|except|finally|for|from|if|import|in|is|lambda|not|or|pass|raise|return|try|while|with|yield|True|False|None)$/;

function runsIn(words: string[]): string[] {
  return words.slice(RUN - 1).map((_, at) => digest(words.slice(at, at + RUN).join(" ")));
}

function runsInCode(text: string): string[] {
  const isOwnName = (key: string): boolean =>
    /^[\p{L}_][\p{IDC}.]*$/u.test(key) && !KEYWORD.test(key) && !isBuiltin(key);
  return runsIn(tokensOf(text.slice(0, MOST_CHARACTERS)).map(({ key }) => (isOwnName(key) ? "name" : key)));
}

/** The runs in what the student added to a task. */
export function fingerprintOf(task: Task, work: MarkedWork): string[] {
  const [first, own] = task.mode === "code" ? [firstSourceOf(task), ownSourceIn(work, task)] : ["", ""];
  const given = new Set([task.starter, first].flatMap(runsInCode));
  const prose = task.goals.flatMap(({ id, kind }) =>
    kind === "essay" ? `${work.answers[id] ?? ""}`.slice(0, MOST_CHARACTERS) : [],
  );
  return [
    ...[work.tests, own].flatMap(runsInCode).filter((run) => !given.has(run)),
    ...prose.flatMap((text) => runsIn(text.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? [])),
  ];
}

export function noteResemblances(grades: Grade[]): Grade[] {
  const holders = new Map<string, number[]>();
  for (const [index, { fingerprint }] of grades.entries())
    for (const run of new Set(fingerprint)) holders.get(run)?.push(index) ?? holders.set(run, [index]);
  const most = grades.length < LARGE_CLASS ? Infinity : grades.length / 2;
  const telling = grades.map(({ fingerprint }) =>
    [...new Set(fingerprint)].filter((run) => (holders.get(run)?.length ?? 0) <= most),
  );
  return grades.map((grade, index) => {
    const own = telling[index] ?? [];
    const shared = new Uint32Array(grades.length);
    for (const run of own)
      for (const other of holders.get(run) ?? []) shared[other] = (shared[other] ?? 0) + 1;
    const alike = grades.filter((other, at) => {
      const count = shared[at] ?? 0;
      // A group's members hand in one file.
      const isSame = at === index || (other.file === grade.file && other.origin !== undefined);
      return (
        !isSame &&
        count >= LEAST_RUNS &&
        count >= LEAST_SHARE * Math.max(own.length, telling[at]?.length ?? 0)
      );
    });
    const names = alike.map(({ name, id, file }) => name || id || file);
    return alike.length > 0
      ? { ...grade, forLecturer: [...grade.forLecturer, `Nearly the same work as ${listed(names, 4)}.`] }
      : grade;
  });
}
