import { createHash } from "node:crypto";
import { readdirSync, readFileSync } from "node:fs";
import { expect, test } from "vitest";
import pins from "../../../grammars/pins.json";
import { parse } from "../../../test/core";
import { captures } from "./queries";

const readJson = (path: string) => JSON.parse(readFileSync(path, "utf8"));
const sha256 = (path: string) => createHash("sha256").update(readFileSync(path)).digest("hex");

test.each(Object.entries(pins))("%s is the build that is pinned", (file, pin) => {
  const { dependencies, devDependencies } = readJson("package.json");
  expect({ ...dependencies, ...devDependencies }[pin.package]).toBe(pin.version);
  expect(readJson(`node_modules/${pin.package}/package.json`).version).toBe(pin.version);
  expect(sha256(`node_modules/${pin.package}/${file}`)).toBe(pin.sha256);
  expect(sha256(`grammars/${file}`)).toBe(pin.sha256);
});

test("no build is used without a pin", () => {
  const builds = readdirSync("grammars").filter((name) => name.endsWith(".wasm"));
  expect(builds.sort()).toEqual(Object.keys(pins).sort());
});

test.each([
  ["bindings", "target", "a, b.c = d\nfor e in f: g += (h := 1)\nwith i as j: del k", "a, b.c|e|g|h|j|del k"],
  ["bindings", "type-parameters", "def f[T](): pass\nclass C[U]: pass", "[T]|[U]"],
  ["own-members", "member", "self.a(cls.b, other.c, self.d.e)", "a|b|d"],
  ["patch-targets", "target", 'mock.patch("m.a")\nmonkeypatch.setattr("m.b", 1)\nprint("m.c")', "m.a|m.b"],
] as const)("the query %s captures each %s", (query, capture, code, expected) => {
  const found = captures(parse(code).root, query, capture);
  expect(found.map(({ text }) => text)).toEqual(expected.split("|"));
});
