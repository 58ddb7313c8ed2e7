import { execFileSync } from "node:child_process";
import { describe, expect, it } from "vitest";
import { nativePython } from "../../../test/native";
import { codecNamed, decodeWith } from "./python-codecs";
import table from "./python-codecs.json" with { type: "json" };

function python(...args: string[]): unknown {
  const options = { encoding: "utf8", maxBuffer: 2 ** 26 } as const;
  return JSON.parse(execFileSync(nativePython ?? "", ["-B", "-X", "utf8", ...args], options));
}

/** Prints each character of one or two bytes that a codec has, by its bytes in hexadecimal. */
const CHARACTERS = `
import json, sys
codes = [bytes([a]) for a in range(32, 127)] + [bytes([a, b]) for a in range(129, 255) for b in range(64, 255)]
texts = {code.hex(): code.decode(sys.argv[1], "replace") for code in codes}
print(json.dumps({code: text for code, text in texts.items() if "\\ufffd" not in text}))`;

it("finds a codec by any of its names", () => {
  const names = ["Windows-1252", "L1", "utf-8-dos", "ANSI_X3.4-1968", "koi8-r", "constructor", ""];
  expect(names.map(codecNamed)).toEqual([
    "cp1252",
    "latin_1",
    "utf_8",
    "ascii",
    "koi8_r",
    undefined,
    undefined,
  ]);
});

describe.skipIf(!nativePython)("beside CPython", () => {
  it("has its tables", () => {
    expect(python("scripts/python_codecs.py")).toMatchObject(
      // A patch release may add an alias.
      Object.fromEntries(Object.entries(table).map(([name, { aliases: _, ...rest }]) => [name, rest])),
    );
  });

  it.each("shift_jis cp932 euc_jp gb2312 gbk gb18030 big5 big5hkscs cp950 euc_kr cp949".split(" "))(
    "reads each character of %s as it does, or refuses it",
    (codec) => {
      const read = Object.entries(python("-c", CHARACTERS, codec) as Record<string, string>)
        .map(([code, text]) => ({ code, text, ours: decodeWith(codec, Buffer.from(code, "hex")) }))
        .filter(({ ours }) => ours !== undefined);
      expect(read.filter(({ text, ours }) => ours !== text)).toEqual([]);
      expect(read.length).toBeGreaterThan(6900);
    },
  );
});
