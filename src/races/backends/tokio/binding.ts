import { CannotRun } from "../../../base/errors";
import { baseName } from "../../../base/file-paths";
import type { ProjectFile } from "../../../project/project";
import type { SubjectBinding } from "../../search/types";
import { rustName } from "./source";

export const DEFAULT_TOKIO = "1.53.1";
export const TOKIO_VERSION = /^1\.\d{1,4}\.\d{1,4}$/;

const SUBJECT_USE = /^([ \t]*use[ \t]+)([\w:#]+)([ \t]+as[ \t]+subject[ \t]*;)/m;
/** The project's own modules, and what they must still be able to name. */
const TAKEN_NAMES = /^(adapter|pathwise|pathwise_net|scenarios|main|list|std|core|alloc|tokio)$/;

export function isRustFile(path = ""): boolean {
  return /\.rs$/i.test(path);
}

/** What an adapter tests unless a file stands in, such as `tokio::sync::mpsc` or `crate::account`. */
export function subjectPathOf(adapter: string): string | undefined {
  return adapter.match(SUBJECT_USE)?.[2];
}

/** The name under `crate::` of a file's module. */
export function moduleOf({ path }: Pick<ProjectFile, "path">): string {
  const name = rustName(baseName(path).replace(/\.rs$/i, "") || "_");
  return TAKEN_NAMES.test(name) ? `my_${name}` : name;
}

/** The adapter, with the stand-in's name in its `use`. */
export function boundAdapter({ adapter, subject }: SubjectBinding): string {
  if (!subject) return adapter;
  if (!subjectPathOf(adapter))
    throw new CannotRun(
      `For ${baseName(subject)} to stand in, the adapter must name what it tests with a line such as: use tokio::sync::mpsc as subject;`,
    );
  return adapter.replace(SUBJECT_USE, `$1crate::${moduleOf({ path: subject })}$3`);
}

/** Drops line comments, well enough for a search by words. */
export function withoutComments(text: string): string {
  return text.replace(/(^|[ \t])\/\/.*/gm, "");
}

function allCode({ adapter, files, subject }: SubjectBinding): string {
  const own = subject ? adapter.replace(SUBJECT_USE, "") : adapter;
  return withoutComments([own, ...files.map(({ text }) => text)].join("\n"));
}

export function usesTokio(binding: SubjectBinding): boolean {
  return /\btokio\s*::/.test(allCode(binding));
}

/** Tokio is the only possible dependency. Each feature slows the build, so it gets those that the code seems to use. */
export function tokioDependency(binding: SubjectBinding): string | undefined {
  const { tokio = DEFAULT_TOKIO } = binding;
  if (!usesTokio(binding)) return undefined;
  if (!TOKIO_VERSION.test(tokio))
    throw new CannotRun(`"${tokio}" is no version of Tokio. Write one such as ${DEFAULT_TOKIO}.`);
  const code = allCode(binding);
  const features = [
    "sync",
    ...(/\b(yield_now|spawn|runtime)\b/.test(code) ? ["rt"] : []),
    ...(/\b(select|join|try_join)!/.test(code) ? ["macros"] : []),
    ...(/\btokio::time\b|\btime::(sleep|timeout)/.test(code) ? ["time"] : []),
  ];
  return `tokio = { version = "=${tokio}", features = [${features.map((each) => `"${each}"`).join(", ")}] }`;
}
