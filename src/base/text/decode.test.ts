import { expect, it } from "vitest";
import { declaringUtf8, decodeText, encodingFaultOf } from "./decode";

const TEXT = 'name = "café"\nx = 1\n';

it.each([
  ["UTF-8", Buffer.from(TEXT)],
  ["UTF-8 with a mark", Buffer.from(`\uFEFF${TEXT}`)],
  ["Windows line ends", Buffer.from(TEXT.replaceAll("\n", "\r\n"))],
  ["old Mac line ends", Buffer.from(TEXT.replaceAll("\n", "\r"))],
  ["UTF-16, as PowerShell writes it", Buffer.from(`\uFEFF${TEXT}`, "utf16le")],
  ["big-endian UTF-16 with no mark", Buffer.from(TEXT, "utf16le").swap16()],
])("reads %s", (_, bytes) => {
  expect(decodeText("a.py", bytes)).toBe(TEXT);
});

it.each(["# -*- coding: latin-1 -*-\n", "#!/usr/bin/python\n# vim: fileencoding=cp1252\n"])(
  "obeys %j",
  (head) => {
    expect(decodeText("a.py", Buffer.from(head + TEXT, "latin1"))).toBe(head + TEXT);
  },
);

it.each([
  ["cp1252", "\x80\x93", "€“"],
  ["latin-1", "\x80\x93", "\x80\x93"],
  ["ISO_8859-1-unix", "\x80", "\x80"],
  ["cp850", "\x82", "é"],
  ["sjis", "\x81\x60", "\u301c"],
  ["utf8", "\xc3\xa9", "é"],
])("reads %s as Python does", (name, bytes, text) => {
  expect(decodeText("a.py", Buffer.from(`# coding: ${name}\n${bytes}`, "latin1"))).toBe(
    `# coding: ${name}\n${text}`,
  );
});

it("passes over a coding line below code, as Python does, when it reads and when it writes", () => {
  const text = `import os\n# coding: latin-1\n${TEXT}`;
  expect(decodeText("a.py", Buffer.from(text))).toBe(text);
  expect(declaringUtf8("a.py", text)).toBe(text);
});

it.each([
  ["cp1252", "\x81"],
  ["ascii", "\xe9"],
])("names the line that is not in the declared %s", (name, byte) => {
  const bytes = Buffer.from(`# coding: ${name}\r\n\r\nx = "${byte}"`, "latin1");
  expect(() => decodeText("a.py", bytes)).toThrow(`a.py, line 3: the text cannot be read as ${name}.`);
});

it.each(["# Huffman coding: trees\n", "\uFEFF# coding: latin-1\n"])(
  "reads %j as UTF-8, and knows that Python would not",
  (head) => {
    expect(decodeText("a.py", Buffer.from(head + TEXT))).toContain(TEXT);
    expect(encodingFaultOf(Buffer.from(head + TEXT))).toContain("coding:");
  },
);

it("names the line that is not UTF-8, and does not guess", () => {
  expect(() => decodeText("a.py", Buffer.from(`\n\n${TEXT}`, "latin1"))).toThrow(
    /a\.py, line 3.*Save it as UTF-8/,
  );
});

it("refuses a binary file", () => {
  expect(() => decodeText("a.py", new Uint8Array([0x7f, 0x45, 0, 0, 1, 0]))).toThrow("not a text file");
});

it("knows Python's own names for encodings", () => {
  expect(decodeText("a.py", Buffer.from("# coding: cp437\n"))).toBe("# coding: cp437\n");
  expect(decodeText("a.py", Buffer.from("# coding: mac_roman\r\x8e", "latin1"))).toMatch(/é$/);
});

it("makes a coding line true of the UTF-8 that is written", () => {
  const written = declaringUtf8("a.py", `#!/bin/python\n# -*- coding: latin-1 -*-\n${TEXT}`);
  expect(decodeText("a.py", Buffer.from(written))).toBe(`#!/bin/python\n# -*- coding: utf-8 -*-\n${TEXT}`);
});

it("does so for a script with no ending, and not for data", () => {
  const written = ["bin/tool", "notes.txt"].map((name) => declaringUtf8(name, "# coding: cp1252"));
  expect(written).toEqual(["# coding: utf-8", "# coding: cp1252"]);
});

it.each([
  ["ISO-8859-1", "latin1"],
  ["windows-1252", "latin1"],
  ["UTF-16", "utf16le"],
  ["UTF-16", "utf8"],
  ["US-ASCII", "utf8"],
] as const)("reads XML that declares %s, saved as %s", (declared, saved) => {
  const xml = `<?xml version="1.0" encoding="${declared}"?>\n<name>café</name>`;
  expect(decodeText("a.pnml", Buffer.from(xml, saved))).toBe(xml);
});

it("refuses XML that is not in the encoding that it declares", () => {
  const bytes = Buffer.from('<?xml version="1.0" encoding="UTF-8"?>\n<name>café</name>', "latin1");
  expect(() => decodeText("a.pnml", bytes)).toThrow("a.pnml, line 2: the text cannot be read as UTF-8.");
});
