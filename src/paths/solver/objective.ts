import type { FoundTest } from "../../runtime/protocol";
import type { Z3 } from "../../runtime/z3/z3";
import type { Findings, ProverOptions } from "../proof/inquiry";
import type { Proof } from "../proof/proofs";
import type { PythonFunction } from "../syntax/functions";
import type { Generated } from "../test-file/test-file";
import { wrapCode } from "../test-file/wrap";
import { docstring, indent, snakeCase, testPrefix } from "./naming";
import type { Search } from "./search";

/** What the solver is after: a test for each path, or tests that meet each requirement. */
export interface Quest {
  /** What is neither found nor proved infeasible. */
  remaining(found: FoundTest[], proofs: Proof[]): Pick<Search, "goals" | "aims">;
  /** Asks Z3 about what is not found. */
  examine(z3: Z3, found: FoundTest[], options: ProverOptions): Promise<Findings>;
  /** The tests that are worth keeping, in their order. */
  arrange(found: FoundTest[]): Generated[];
}

/** What a test is kept for. */
export interface Role {
  /** Its docstring. */
  claim: string;
  /** Endings for its name where the behaviour alone does not tell it apart, the best first. */
  suffixes: string[];
}

/** Puts the finds into words. One that has no role is there for a branch or a possible bug. */
export function writeUp(focal: PythonFunction, finds: { found: FoundTest; role?: Role }[]): Generated[] {
  const behaviours = finds.map(({ found }) => snakeCase(found.behaviour));
  return finds.map(({ found, role }) => {
    const behaviour = snakeCase(found.behaviour);
    const base = `${testPrefix(focal)}_${behaviour}`;
    const particular = role?.suffixes.map((suffix) => `${base}_${suffix}`) ?? [base];
    const isAmbiguous = behaviours.indexOf(behaviour) !== behaviours.lastIndexOf(behaviour);
    const warning = found.possibleBug && `Possible bug: ${found.possibleBug}.`;
    const paragraphs = [role?.claim ?? found.purpose, warning].filter((each) => typeof each === "string");
    const body = [...indent(docstring(...paragraphs)), ...indent(found.body).flatMap(wrapCode)];
    return {
      names: isAmbiguous ? particular : [base, ...particular],
      write: (name) => [`def ${name}(${found.fixtures.join(", ")}):`, ...body].join("\n"),
      imports: found.imports,
      claim: role?.claim,
    };
  });
}
