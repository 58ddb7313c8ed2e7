import type { FoundTest } from "../../runtime/protocol";
import type { Z3 } from "../../runtime/z3/z3";
import type { Proof } from "../proof/proofs";
import type { Findings, ProverOptions } from "../proof/session";
import type { PythonFunction } from "../syntax/functions";
import { docstring } from "../test-file/docstring";
import { lastInWords, snakeCase, testPrefix } from "../test-file/naming";
import type { Generated } from "../test-file/test-file";
import { indent, wrapCode } from "../test-file/wrap";
import type { Search } from "./search";

/** What the solver is after: a test for each path, or tests that meet each requirement. */
export interface Objective {
  /** What is neither found nor proved infeasible. */
  remaining(found: FoundTest[], proofs: Proof[]): Pick<Search, "goals" | "aims">;
  /** Asks Z3 about what is not found. */
  examine(z3: Z3, found: FoundTest[], options: ProverOptions): Promise<Findings>;
  /** The tests that are worth keeping, in their order. */
  arrange(found: FoundTest[]): Generated[];
}

/** What a test is kept for, as its docstring and its name say it. */
export interface Label {
  claim: string;
  /** The conditions that its input meets. The last may end its name, where the behaviour does not tell it apart. */
  conditions: string[];
  /** An ending for its name that no other test has. */
  suffix: string;
}

/** A test from the solver as the test file takes it, with a docstring of these paragraphs. */
export function toTestFunction(
  { body, fixtures, imports }: Pick<FoundTest, "body" | "fixtures" | "imports">,
  names: string[],
  paragraphs: string[],
): Generated {
  const lines = [...indent(docstring(...paragraphs)), ...indent(body).flatMap(wrapCode)];
  return { names, imports, write: (name) => [`def ${name}(${fixtures.join(", ")}):`, ...lines].join("\n") };
}

/** Names and documents the tests. One that has no label is there for a branch or a possible bug. */
export function nameTests(focal: PythonFunction, tests: { found: FoundTest; label?: Label }[]): Generated[] {
  const behaviours = tests.map(({ found }) => snakeCase(found.behaviour));
  return tests.map(({ found, label }) => {
    const behaviour = snakeCase(found.behaviour);
    const base = `${testPrefix(focal)}_${behaviour}`;
    const when = label && lastInWords(label.conditions);
    const particular = label
      ? [...(when ? [`${base}_when_${when}`] : []), `${base}_${label.suffix}`]
      : [base];
    const isAmbiguous = behaviours.indexOf(behaviour) !== behaviours.lastIndexOf(behaviour);
    const warning = found.possibleBug && `Possible bug: ${found.possibleBug}.`;
    const paragraphs = [label?.claim ?? found.purpose, warning].filter((each) => typeof each === "string");
    const names = isAmbiguous ? particular : [base, ...particular];
    return { ...toTestFunction(found, names, paragraphs), claim: label?.claim };
  });
}
