import { z } from "zod/mini";
import type { Analysis } from "../paths/analysis";
import type { Path } from "../paths/path";
import type { Fact } from "../paths/proof/execute";
import type { Ground } from "../paths/proof/frame";
import { matcherFor } from "../paths/trace/matcher";
import { digest } from "./digest";

const reasonSchema = z.object({
  /** A condition of the path, code on it that must not raise, or an assignment that those depend on. */
  kind: z.enum(["condition", "survival", "assignment"]),
  line: z.int(),
  text: z.string(),
});
export type Reason = z.infer<typeof reasonSchema>;

/** That no call can begin a certain way. It holds for every path that does, under any criterion. */
export const proofSchema = z.object({
  /** Checksums of the source's text, and of the function's graph. */
  source: z.string(),
  graph: z.string(),
  route: z.string(),
  /** What cannot all hold, in the path's order. */
  reasons: z.array(reasonSchema),
  assumptions: z.array(z.string()),
});
export type Proof = z.infer<typeof proofSchema>;

const stamps = new WeakMap<Analysis, Pick<Proof, "source" | "graph">>();

function stampOf(analysis: Analysis): Pick<Proof, "source" | "graph"> {
  const { module, focal, graph } = analysis;
  const shape = (): string => JSON.stringify(graph.edges.map(({ from, to, signal }) => [from, to, signal]));
  const stamp = stamps.get(analysis) ?? { source: digest(module.text), graph: digest(focal.line + shape()) };
  stamps.set(analysis, stamp);
  return stamp;
}

/** All that the facts of a path's first edges depend on: those edges, where further turns fit, and how it ends. */
function routeOf({ graph }: Analysis, path: Path, length = path.edges.length): string {
  const { detours, exits } = matcherFor(graph, path.edges);
  const steps = path.edges.map(
    (edge, index) => `${detours.some(({ resumes }) => resumes === index) ? "*" : ""}${edge} `,
  );
  return `${exits ? "exit" : "endless"} ${steps.slice(0, length).join("")}`;
}

/** One sentence for each type: `a and b are int`. */
function describeTypes(grounds: Ground[]): string[] {
  const assumptions = grounds.filter((ground) => ground.kind === "assumption");
  return [...new Set(assumptions.map(({ type }) => type))].map((type) => {
    const subjects = assumptions.filter((each) => each.type === type).map(({ subject }) => subject);
    return `${new Intl.ListFormat("en-GB").format(subjects)} ${subjects.length > 1 ? "are" : "is"} ${type}`;
  });
}

export function toProof(analysis: Analysis, path: Path, facts: Fact[]): Proof {
  const grounds = [...new Set(facts.flatMap((fact) => fact.grounds))];
  const assignments = grounds.filter((ground) => ground.kind === "assignment");
  const reasons = [...assignments, ...facts]
    .sort((a, b) => a.position - b.position || a.line - b.line)
    .map(({ kind, line, text }) => ({ kind, line, text }));
  return {
    ...stampOf(analysis),
    route: routeOf(analysis, path, Math.max(...facts.map(({ position }) => position)) + 1),
    reasons: [...new Map(reasons.map((reason) => [JSON.stringify(reason), reason])).values()],
    assumptions: describeTypes(grounds),
  };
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
