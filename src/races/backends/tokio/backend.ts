import type { RaceBackend } from "../backend";
import { moduleOf, subjectPathOf } from "./binding";

/** Rust's futures, polled by hand in a Cargo project. */
export const TOKIO: RaceBackend = {
  name: "Rust",
  syntax: "rust",
  unit: "type",
  extension: ".rs",
  names: /\.rs$|^tokio@/i,
  isSandboxed: false,
  importedFile: ({ adapter, files }) =>
    files.find((file) => `crate::${moduleOf(file)}` === subjectPathOf(adapter)),
  libraryOf({ adapter }) {
    const path = subjectPathOf(adapter) ?? (/\btokio::/.test(adapter) ? "tokio" : "");
    const advice =
      "cargo supplies it. To test your own in its place, open a file with items of the same names.";
    return /^(tokio|std)\b/.test(path) ? { label: path, title: path, advice } : undefined;
  },
  usedFiles({ adapter, files, subject }) {
    const used = new Set(files.filter(({ path }, at) => path === subject || (!adapter && at === 0)));
    const addNamedIn = (text: string): void => {
      const words = new Set(text.match(/[\w#]+/g));
      for (const file of files) if (words.has(moduleOf(file))) used.add(file);
    };
    addNamedIn(adapter);
    for (const { text } of used) addNamedIn(text);
    return [...used];
  },
  load: async () => (await import("./tools")).TOOLS,
};
