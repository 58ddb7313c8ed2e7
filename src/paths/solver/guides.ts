import type { GuideMutant } from "../../runtime/requests";
import type { Analysis } from "../analysis";
import { nodeHoldsLine } from "../graph/types";
import { type Mutant, mutantsOf } from "../mutation/mutants";
import { slipOperators } from "../mutation/slips";
import type { PythonFunction } from "../syntax/functions";

/** Each costs a compilation of the whole function, so a long one gets fewer. */
const MAX_MUTANTS = 400;
const MAX_SLIPS = 120;
const SLIPPED_LINES = 2400;

/** A mutant by which the solver chooses its inputs. */
export interface Guide {
  mutant: Mutant;
  change: GuideMutant;
}

function evenlySpread<T>(items: T[], most: number): T[] {
  return items.filter(
    (_, index) => Math.floor(((index + 1) * most) / items.length) > Math.floor((index * most) / items.length),
  );
}

export function guideFor({ focal, graph }: Analysis, mutant: Mutant, owner = focal, isSlip = false): Guide {
  const { line, endLine, lines } = mutant;
  const leadsThere = graph.edges.filter(({ to }) => graph.nodes[to] && nodeHoldsLine(graph.nodes[to], line));
  const edges = owner === focal ? leadsThere.map(({ id }) => id) : [];
  return { mutant, change: { line, endLine, text: lines, function: owner.line, edges, isSlip } };
}

/** For the function, and for those inside it but for `tested`, which get tests of their own. */
export function guidesFor(analysis: Analysis, tested: PythonFunction[]): Guide[] {
  const { module, focal } = analysis;
  const inside = module.functions.filter(
    (each) => focal.line < each.line && each.line <= focal.endLine && !tested.includes(each),
  );
  const of = (isSlip: boolean, most: number): Guide[] => {
    const all = [focal, ...inside].flatMap((owner) =>
      mutantsOf(module, owner, isSlip ? slipOperators() : undefined).map((mutant) => ({ mutant, owner })),
    );
    return evenlySpread(all, most).map(({ mutant, owner }) => guideFor(analysis, mutant, owner, isSlip));
  };
  const lines = focal.endLine - focal.line + 1;
  return [...of(false, MAX_MUTANTS), ...of(true, Math.min(MAX_SLIPS, Math.floor(SLIPPED_LINES / lines)))];
}
