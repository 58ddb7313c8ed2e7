const fenced = (text: string): string => `\`\`\`\n${text}\`\`\`\n`;
const inMargins = (text: string, space: string): string =>
  text.replace(/^ +/gm, (margin) => space.repeat(margin.length));

/** The ways in which any text file reaches Pathwise after an editor, a chat or a slide. */
export const SAVED: Record<string, (text: string) => Buffer> = {
  "Windows line ends": (text) => Buffer.from(text.replaceAll("\n", "\r\n")),
  "old Mac line ends": (text) => Buffer.from(text.replaceAll("\n", "\r")),
  "a byte order mark": (text) => Buffer.from(`\uFEFF${text}`),
  "UTF-16": (text) => Buffer.from(`\uFEFF${text.replaceAll("\n", "\r\n")}`, "utf16le"),
  "big-endian UTF-16": (text) => Buffer.from(`\uFEFF${text}`, "utf16le").swap16(),
  "a fence": (text) => Buffer.from(fenced(text)),
  "a fence amid prose": (text) => Buffer.from(`Here's what I have:\n\n${fenced(text)}\nIs it right?\n`),
  "non-breaking spaces": (text) => Buffer.from(inMargins(text, "\u00A0")),
  "zero-width spaces": (text) => Buffer.from(`\u200B${text.replaceAll("\n", "\u200B\n")}`),
};

function atPrompts(text: string): string {
  return text.trimEnd().replace(/^(?=(.?))/gm, (_, first: string) => (first.trim() ? ">>> " : "... "));
}

/** And those of Python alone, for a text that is indented by fours and is all in Latin-1. */
export const SAVED_PYTHON: typeof SAVED = {
  ...SAVED,
  "a coding line": (text) => Buffer.from(`# -*- coding: latin-1 -*-\n${text}`, "latin1"),
  tabs: (text) => Buffer.from(text.replaceAll("    ", "\t")),
  "form feeds": (text) => Buffer.from(`\f\n${text.replace(/^def /gm, "\fdef ")}`),
  "a margin": (text) => Buffer.from(text.replace(/^(?=.)/gm, "    ")),
  prompts: (text) => Buffer.from(atPrompts(text)),
};
