import type { Project } from "../../project/project";
import type { Counterexample } from "../../runtime/protocol";
import type { PythonFunction } from "../syntax/functions";
import type { ParsePython } from "../syntax/parser";
import { snakeCase, testPrefix, toTestFunction } from "../test-file/naming";
import { type Generated, type Revised, reviser } from "../test-file/test-file";

const MAX_QUOTED = 80;

const brief = (text: string): string =>
  (text.length > MAX_QUOTED ? `${text.slice(0, MAX_QUOTED)}...` : text).replace(/\s+/g, " ");

function failingTest(
  focal: PythonFunction,
  { test, message, got, traces }: Counterexample,
): Generated | undefined {
  if (!test) return undefined;
  const isOfTwo = traces.length > 0;
  const claim = isOfTwo
    ? `It must do as the old version does. ${message}`
    : `Fails until this is mended: ${message}`;
  const name = `${testPrefix(focal)}_${snakeCase(test.behaviour)}${isOfTwo ? "_as_before" : ""}`;
  const text = `${claim} Found: ${brief(got)}`;
  return { ...toTestFunction(test, [name], [text]), claim: text };
}

/**
 * Adds each counterexample's test to a test file. They say what the code should do and not what it does, so they get
 * no checksum: they are the user's own, and Generate never updates them.
 */
export function withFailingTests(
  parse: ParsePython,
  project: Project,
  text: string,
  found: [PythonFunction, Counterexample][],
): Revised {
  const add = found
    .flatMap(([focal, each]) => failingTest(focal, each) ?? [])
    .map((test) => ({ tag: "", test }));
  return reviser(
    parse,
    project,
    text.trim() ? text : `"""Tests that fail until the code is mended."""\n`,
  )({ add });
}
