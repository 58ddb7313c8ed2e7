// Names from outside the workspace that a test or a small function is likely to want.

import { BUILTINS } from "../syntax/builtins";
import type { PythonSymbol } from "./symbols";

/** A signature, what it does, and the entry of `MEMBERS` that its value or its result has. */
type Row = [signature: string, doc?: string, type?: string];

function symbolOf([signature, doc, type]: Row): PythonSymbol {
  const name = signature.match(/\w+/)?.[0] ?? "";
  return { name, kind: signature.includes("(") ? "function" : "variable", signature, doc, type };
}

function calls(signatures: string): Row[] {
  return signatures.split(/(?<=\))\s+/).map((signature) => [signature]);
}

const ROWS: Record<string, Row[]> = {
  pytest: [
    [
      "raises(expected_exception, *, match=None)",
      "In a with statement, fails unless the block raises that exception. `match` is a regular expression for its message.",
      "ExceptionInfo",
    ],
    [
      "approx(expected, rel=None, abs=None, nan_ok=False)",
      "Equal to any number close to `expected`: within a millionth of it, unless you say otherwise.",
    ],
    ["mark", "Decorators for tests.", "MarkGenerator"],
    [
      "fixture(*, scope='function', params=None, autouse=False)",
      "Makes a function's result available to each test that has a parameter of its name.",
    ],
    ["param(*values, marks=(), id=None)", "One row of parametrize, with a name or marks of its own."],
    [
      "warns(expected_warning=Warning, *, match=None)",
      "In a with statement, fails unless the block gives that warning.",
    ],
    ["fail(reason='')", "Fails the test here."],
    ["skip(reason='')", "Skips the rest of the test."],
    ["xfail(reason='')", "Ends the test as a known failure."],
    ["importorskip(modname)", "Imports a module, or skips the test if it is missing."],
  ],
  MarkGenerator: [
    [
      "parametrize(argnames, argvalues, *, ids=None)",
      "Runs the test once for each row of `argvalues`. `argnames` names its parameters, with commas.",
    ],
    ["skip(reason='')", "Never runs the test."],
    ["skipif(condition, *, reason)", "Skips the test if the condition holds."],
    ["xfail(condition=True, *, reason='', raises=None, strict=False)", "The test is known to fail."],
    ["usefixtures(*names)", "Sets these fixtures up for the test."],
  ],
  ExceptionInfo: [
    ["value", "The exception that was raised."],
    ["type", "Its class."],
    ["match(regexp)", "Fails unless its message matches."],
  ],
  MonkeyPatch:
    calls(`setattr(target, name, value) delattr(target, name) setitem(mapping, name, value) delitem(mapping, name)
    setenv(name, value) delenv(name, raising=True) chdir(path)`),
  CaptureFixture: [["readouterr()", "What was printed since the last call.", "CaptureResult"]],
  CaptureResult: [
    ["out", "The standard output.", "str"],
    ["err", "The standard error.", "str"],
  ],
  Path: calls(
    "exists() is_dir() is_file() iterdir() mkdir() read_text() read_bytes() write_text(data) write_bytes(data) unlink()",
  ),
  str: calls(`capitalize() count(sub) encode() endswith(suffix) find(sub) format(*args) index(sub) isalnum() isalpha() isdigit()
    islower() isspace() isupper() join(iterable) lower() lstrip(chars=None) partition(sep) removeprefix(prefix) removesuffix(suffix)
    replace(old, new) rstrip(chars=None) split(sep=None) splitlines() startswith(prefix) strip(chars=None) title() upper() zfill(width)`),
  list: calls(
    "append(item) clear() copy() count(item) extend(iterable) index(item) insert(index, item) pop(index=-1) remove(item) reverse() sort(*, key=None, reverse=False)",
  ),
  dict: calls(
    "clear() copy() get(key, default=None) items() keys() pop(key) popitem() setdefault(key, default=None) update(other) values()",
  ),
  set: calls(
    "add(item) clear() copy() difference(other) discard(item) intersection(other) issubset(other) issuperset(other) pop() remove(item) union(other) update(other)",
  ),
};

export const MEMBERS = new Map(Object.entries(ROWS).map(([type, rows]) => [type, rows.map(symbolOf)]));

export const PYTEST: PythonSymbol = {
  name: "pytest",
  kind: "module",
  signature: "import pytest",
  imported: { module: "pytest" },
};

export const FIXTURES = (
  [
    ["tmp_path", "A new, empty folder for this test.", "Path"],
    ["monkeypatch", "Changes attributes, items and the environment until the test ends.", "MonkeyPatch"],
    ["capsys", "Captures what the test prints.", "CaptureFixture"],
    ["caplog", "Captures what the test logs."],
  ] satisfies Row[]
).map(symbolOf);

const KEYWORDS =
  `and as assert async await break case class continue def del elif else except False finally for from global if
  import in is lambda match None nonlocal not or pass raise return True try while with yield`.split(/\s+/);

export const LANGUAGE: PythonSymbol[] = [
  ...KEYWORDS.map((name) => ({ name, kind: "keyword" as const, signature: "" })),
  ...[...BUILTINS].map((name) => ({
    name,
    kind: /^[A-Z]/.test(name) ? ("class" as const) : ("function" as const),
    signature: "",
  })),
];
