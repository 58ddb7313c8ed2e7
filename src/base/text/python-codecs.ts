import { strFromU8 } from "fflate";
import { orUndefined } from "../or-undefined";
import table from "./python-codecs.json" with { type: "json" };

// No decoder in JavaScript agrees with Python. TextDecoder and iconv-lite take Latin-1 for cp1252, and Node 20
// does the reverse. So names and single bytes come from Python's own codecs, by scripts/python_codecs.py.

const CODECS: Record<string, { aliases: string; upperHalf?: string }> = table;

interface MultiByte {
  /** TextDecoder's name for it. */
  label: string;
  /** The characters that TextDecoder gives, and those that Python gives in their places. */
  swaps?: [from: string, to: string];
  /** Characters, as bytes, that browsers, Node and Python each read in their own way. They are refused. */
  disputed?: RegExp;
}

const JIS: MultiByte["swaps"] = ["\uff5e\u2225\uff0d\uffe0\uffe1\uffe2", "\u301c\u2016\u2212\xa2\xa3\xac"];
const BIG5: MultiByte["swaps"] = [
  "\u2027\ufe51\xaf\uff5e\u2295\u2299\u2215\ufe68\uffe5\uffe0\uffe1",
  "\u2022\uff64\u203e\u223c\u2641\u2609\uff0f\uff3c\xa5\xa2\xa3",
];
const BIG5_EXTENSIONS = /^[\x81-\xa0\xc7\xc8\xfa-\xfe]|^\xc6[\xa1-\xfe]|\xf9\xfe/;
// biome-ignore lint/suspicious/noControlCharactersInRegex: Node exchanges these three
const IBM_CONTROLS = /[\x1a\x1c\x7f]/;
const KOREAN_EXTENSIONS = /^[\x81-\xa0].|^.[^\xa1-\xfe]|\xa4\xd4/;

const MULTI_BYTE: Record<string, MultiByte> = {
  utf_8: { label: "utf-8" },
  utf_8_sig: { label: "utf-8" },
  "utf-16le": { label: "utf-16le" },
  "utf-16be": { label: "utf-16be" },
  shift_jis: { label: "shift_jis", swaps: JIS, disputed: IBM_CONTROLS },
  cp932: { label: "shift_jis", disputed: IBM_CONTROLS },
  euc_jp: { label: "euc-jp", swaps: JIS },
  iso2022_jp: { label: "iso-2022-jp", swaps: JIS },
  gb2312: { label: "gb18030", swaps: ["\xb7\u2014", "\u30fb\u2015"] },
  gbk: { label: "gb18030" },
  gb18030: { label: "gb18030", disputed: /\xa3\xa0|\xa6[\xd9-\xf3]|\xa8\xbc|^\xfe/ },
  big5: { label: "big5", swaps: BIG5, disputed: BIG5_EXTENSIONS },
  big5hkscs: { label: "big5", swaps: BIG5, disputed: BIG5_EXTENSIONS },
  cp950: { label: "big5", disputed: BIG5_EXTENSIONS },
  euc_kr: { label: "euc-kr", disputed: KOREAN_EXTENSIONS },
  cp949: { label: "euc-kr", disputed: KOREAN_EXTENSIONS },
};

/** The codec that Python takes a `coding:` line to name, if any. */
export function codecNamed(declared: string): string | undefined {
  const name = declared
    .toLowerCase()
    .replace(/[-_]+/g, "_")
    .replace(/^_|_$/g, "")
    // Emacs adds the kind of line end, as in latin-1-unix.
    .replace(/^utf_8_.*/, "utf_8")
    .replace(/^((iso_)?latin_1|iso_8859_1)(_.*)?$/, "latin_1");
  const spellings = [name, name.replaceAll(".", "_")];
  const byAlias = Object.keys(CODECS).find((codec) =>
    CODECS[codec]?.aliases.match(/\S+/g)?.some((alias) => spellings.includes(alias)),
  );
  return byAlias ?? (Object.hasOwn(CODECS, name) ? name : undefined);
}

function decodeMultiByte({ label, swaps, disputed }: MultiByte, bytes: Uint8Array): string | undefined {
  const characters = disputed && strFromU8(bytes, true).match(/[\x81-\xfe].|\p{Cc}/gsu);
  if (characters?.some((each) => disputed?.test(each))) return undefined;
  const text = orUndefined(() => new TextDecoder(label, { fatal: true }).decode(bytes));
  if (!swaps) return text;
  const [from, to] = swaps;
  return text?.replace(new RegExp(`[${from}]`, "g"), (each) => to.charAt(from.indexOf(each)));
}

/** Python's `bytes.decode(codec)`. Nothing if that would fail, or cannot be matched here. */
export function decodeWith(codec: string, bytes: Uint8Array): string | undefined {
  const [multiByte, upperHalf] = [MULTI_BYTE[codec], CODECS[codec]?.upperHalf];
  if (multiByte) return decodeMultiByte(multiByte, bytes);
  if (!upperHalf) return undefined;
  const text = strFromU8(bytes, true).replace(/[\x80-\xff]/g, (each) =>
    upperHalf.charAt(each.charCodeAt(0) - 0x80),
  );
  return text.includes("\uFFFD") ? undefined : text;
}
