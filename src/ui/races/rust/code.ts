import { Unreadable } from "../../../base/errors";
import { decodeText } from "../../../project/decode";
import type { ProjectFile } from "../../../project/project";
import { withFile } from "../../../project/project";
import { type Dropped, MAX_FILE_BYTES } from "../../../project/text-file";
import { isRustFile, moduleOf, subjectPathOf } from "../../../races/backends/tokio/binding";
import { closestType, startingRustAdapter } from "../../../races/backends/tokio/starter";
import type { Language, RustBinding } from "../../../races/search/types";
import { isSafePath } from "../../../workspace/schema";
import type { App } from "../../kit/app";
import { clearMessages, showError } from "../../kit/messages";
import { addModules, replaceCode } from "../binding/modules";
import { setupAtom, updateRaces } from "../state/setup";
import { loadRustParser } from "./parser";

const FIRST_FILE: ProjectFile = { path: "my_api.rs", text: "" };

function importedFile({ adapter, files }: RustBinding): ProjectFile | undefined {
  return files.find((file) => `crate::${moduleOf(file)}` === subjectPathOf(adapter));
}

/** Such as `tokio::sync::mpsc`, if the adapter's own subject is not one of the files. */
export function librarySubject({ adapter }: RustBinding): string | undefined {
  const path = subjectPathOf(adapter) ?? (/\btokio::/.test(adapter) ? "tokio" : "");
  return /^(tokio|std)\b/.test(path) ? path : undefined;
}

/** Nothing if the subject is a library's. */
export function subjectFile(binding: RustBinding): ProjectFile | undefined {
  const file = binding.files.find(({ path }) => path === binding.subject) ?? importedFile(binding);
  return file ?? (librarySubject(binding) ? undefined : (binding.files[0] ?? FIRST_FILE));
}

export function chooseSubject(app: App, path: string | undefined): void {
  updateRaces(app, { subject: path === importedFile(app.get(setupAtom).binding)?.path ? undefined : path });
}

function readModule({ path, bytes }: Dropped): ProjectFile {
  if (!isRustFile(path) || !isSafePath(path))
    throw new Unreadable(`${path} is not Rust. Choose a file with a name such as my_channel.rs.`);
  if (bytes.length > MAX_FILE_BYTES)
    throw new Unreadable(`${path} is larger than 2 MB, which is too much for a subject.`);
  return { path, text: decodeText(path, bytes) };
}

/** Of several, the subject is the one with the type that has most of the net's calls. */
export async function openRustFiles(app: App, chosen: Promise<Dropped[]>): Promise<void> {
  try {
    clearMessages(app);
    const [added, parse] = [(await chosen).map(readModule), await loadRustParser()];
    const best = addModules(app, added, (model, text) => closestType(parse, model, text)?.score);
    if (best) chooseSubject(app, best);
  } catch (error) {
    showError(app, error);
  }
}

export async function writeStartingAdapter(app: App): Promise<void> {
  const parse = await loadRustParser().catch((error) => showError(app, error));
  const { model, binding } = app.get(setupAtom);
  if (!model || !parse) return;
  const file = subjectFile(binding) ?? FIRST_FILE;
  const adapter = startingRustAdapter(model, moduleOf(file), closestType(parse, model, file.text));
  const files = binding.files.includes(file) ? binding.files : withFile(binding.files, file.path, file.text);
  replaceCode(
    app,
    { adapter, files, subject: undefined },
    "Wrote the adapter afresh.",
    binding.adapter.trim() !== "",
  );
}

/** A net has code in one language, so the other's is put away until Undo. */
export function chooseLanguage(app: App, language: Language): void {
  const { races, binding } = app.get(setupAtom);
  const none = {
    adapter: undefined,
    files: undefined,
    subject: undefined,
    builtIn: undefined,
    tokio: undefined,
  };
  const shown = races.shown && { script: races.shown.script };
  replaceCode(
    app,
    { ...none, shown, language: language === "rust" ? language : undefined },
    "Removed the adapter and the subject of the other language.",
    [binding.adapter, ...binding.files.map(({ text }) => text)].some((text) => text.trim()),
  );
}
