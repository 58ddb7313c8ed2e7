import { z } from "zod/mini";
import { cachedPerObject, groupBy } from "../../base/collections";
import { digest } from "../../base/digest";
import { listed } from "../../base/text/plurals";
import type { Analysis } from "../analysis";
import type { Path } from "../path";
import type { RequirementTarget } from "../requirements/types";
import { matcherFor } from "../trace/matcher";
import type { Fact } from "./encoding/execute";
import type { Premise } from "./encoding/frame";

const reasonSchema = z.object({
  /** A condition of the path, code on it that must not raise, or an assignment that those depend on. */
  kind: z.enum(["condition", "survival", "assignment"]),
  line: z.int(),
  text: z.string(),
});
export type InfeasibleReason = z.infer<typeof reasonSchema>;

/**
 * A proof that no call can begin a certain way, which rules out every path that does, under any criterion.
 * Or a proof that no call can meet a requirement's target. Links store it.
 */
export const proofSchema = z.object({
  /** Checksums of the source's text, and of the function's graph with the user's assumptions. */
  source: z.string(),
  graph: z.string(),
  route: z.string(),
  /** What cannot all hold, in the path's order. */
  reasons: z.array(reasonSchema),
  assumptions: z.array(z.string()),
  /** Where a target can be approached in several ways: what rules out the others. */
  otherCases: z.optional(z.array(z.array(reasonSchema))),
});
export type Proof = z.infer<typeof proofSchema>;

/** The checksums by which a proof is known to be about this text and this graph. */
const stampOf = cachedPerObject(
  ({ module, focal, graph, contract }: Analysis): Pick<Proof, "source" | "graph"> => {
    const shape = JSON.stringify(graph.edges.map(({ from, to, signal }) => [from, to, signal]));
    // Those of the docstring are a part of the text.
    const assumed = contract.assume.flatMap(({ text, line }) => (line === null ? `\n${text}` : [])).join("");
    return { source: digest(module.text), graph: digest(focal.line + shape + assumed) };
  },
);

/** All that the facts of a path's first edges depend on: those edges, where further turns fit, and how it ends. */
function routeOf({ graph }: Analysis, path: Path, length = path.edges.length): string {
  const { detours, exits } = matcherFor(graph, path.edges);
  const steps = path.edges.map(
    (edge, index) => `${detours.some(({ resumes }) => resumes === index) ? "*" : ""}${edge} `,
  );
  return `${exits ? "exit" : "endless"} ${steps.slice(0, length).join("")}`;
}

/** One sentence for each type: `a and b are int`. */
function describeTypes(premises: Premise[]): string[] {
  const assumptions = premises.filter((premise) => premise.kind === "assumption");
  return [...groupBy(assumptions, ({ type }) => type)].map(
    ([type, all]) => `${listed(all.map(({ subject }) => subject))} ${all.length > 1 ? "are" : "is"} ${type}`,
  );
}

function premisesOf(facts: Fact[]): Premise[] {
  return [...new Set(facts.flatMap((fact) => fact.premises))];
}

function distinct<T>(items: T[]): T[] {
  return [...new Map(items.map((item) => [JSON.stringify(item), item])).values()];
}

function reasonsOf(facts: Fact[]): InfeasibleReason[] {
  const assignments = premisesOf(facts).filter((premise) => premise.kind === "assignment");
  const reasons = [...assignments, ...facts].sort((a, b) => a.position - b.position || a.line - b.line);
  return distinct(reasons.map(({ kind, line, text }) => ({ kind, line, text })));
}

export function toProof(analysis: Analysis, path: Path, facts: Fact[]): Proof {
  return {
    ...stampOf(analysis),
    route: routeOf(analysis, path, Math.max(...facts.map(({ position }) => position)) + 1),
    reasons: reasonsOf(facts),
    assumptions: describeTypes(premisesOf(facts)),
  };
}

const routeOfTarget = ({ key }: RequirementTarget): string => `target ${key}`;

/** `cases` has a contradiction for each way of approaching the target. */
export function toTargetProof(analysis: Analysis, target: RequirementTarget, cases: Fact[][]): Proof {
  const [reasons = [], ...others] = distinct(cases.map(reasonsOf));
  return {
    ...stampOf(analysis),
    route: routeOfTarget(target),
    reasons,
    assumptions: describeTypes(distinct(premisesOf(cases.flat()))),
    ...(others.length > 0 && { otherCases: others }),
  };
}

/** Looks up the proof that a target cannot be met. */
export function targetProofs(
  analysis: Analysis,
  proofs: Proof[],
): (target: RequirementTarget) => Proof | undefined {
  const { source, graph } = stampOf(analysis);
  const own = proofs.filter((proof) => proof.source === source && proof.graph === graph);
  const byRoute = new Map(own.map((proof) => [proof.route, proof]));
  return (target) => byRoute.get(routeOfTarget(target));
}

export function findProof(analysis: Analysis, path: Path, proofs: Proof[]): Proof | undefined {
  if (proofs.length === 0) return undefined;
  const { source, graph } = stampOf(analysis);
  const route = routeOf(analysis, path);
  return proofs.find(
    (proof) => proof.source === source && proof.graph === graph && route.startsWith(proof.route),
  );
}

/** The proofs that are about this very text. */
export function proofsAbout(text: string, proofs: Proof[] = []): Proof[] {
  const source = digest(text);
  return proofs.filter((proof) => proof.source === source);
}
