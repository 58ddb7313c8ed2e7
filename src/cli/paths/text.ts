import { counted } from "../../base/text/plurals";
import type { GraphAnalysis } from "../../paths/analysis";
import { isLogic, picksPaths } from "../../paths/criteria/names";
import { describePath, type Path } from "../../paths/path";
import type { Proof } from "../../paths/proof/proofs";
import { describeRequirement, spellNodes } from "../../paths/requirements/describe";
import { decisionsOf } from "../../paths/requirements/list";
import { spellValues } from "../../paths/requirements/logic";
import { letterOf, spellFormula, truthTableOf } from "../../paths/requirements/mcdc";
import type { Decision } from "../../paths/requirements/types";
import {
  casesOf,
  describeAssumptions,
  describeMeeting,
  describeStray,
  describeUnknown,
  describeWalks,
  listNumbers,
  qualifyReason,
} from "../../paths/run/explain";
import { withSubstitutesBeside } from "../../paths/run/substitutes";
import { shownOutcome } from "../../paths/run/tally";
import { percentOf, statusOf, unjudgedFor, type Verdicts } from "../../paths/run/verdicts";

interface Item {
  id: number;
  status: string | undefined;
  text: string;
  details: string[];
}

function proofToLines(proof: Proof | undefined): string[] {
  if (!proof) return [];
  const cases = casesOf(proof).flatMap(({ lead, reasons }) => [
    lead,
    ...reasons.map((reason) => `  line ${reason.line}: ${reason.text}${qualifyReason(reason)}`),
  ]);
  const assumptions = describeAssumptions(proof);
  return [...cases, ...(assumptions ? [assumptions] : [])];
}

function numberedLines(items: Item[]): string[] {
  return items.flatMap(({ id, status, text, details }) => {
    const column = status ? `${status.padEnd("infeasible".length)}  ` : "";
    const margin = `  ${String(id).padStart(String(items.length).length)}  ${column}`;
    return [`${margin}${text}`, ...details.map((line) => `${" ".repeat(margin.length)}${line}`)];
  });
}

function pathLines({ graph, paths }: GraphAnalysis, verdicts: Verdicts | undefined): string[] {
  const toItem = (path: Path): Item => {
    const { id, nodes, tours, substituteFor } = path;
    const text = [
      (graph.names || tours) && spellNodes(graph, nodes),
      tours ? `for ${listNumbers(tours)}` : !graph.names && describePath(path),
      substituteFor && `(substitute for path ${substituteFor})`,
    ];
    const status = verdicts && statusOf(verdicts, path);
    return {
      id,
      status,
      text: text.filter(Boolean).join("  "),
      details:
        verdicts && status === "unknown"
          ? [describeUnknown(unjudgedFor(verdicts, path))]
          : proofToLines(verdicts?.proofs.get(id)),
    };
  };
  return numberedLines(withSubstitutesBeside(verdicts?.paths ?? paths).map(toItem));
}

function tableLines(decision: Decision, verdicts: Verdicts | undefined, hasPairs: boolean): string[] {
  const { rows, pairs } = truthTableOf(decision);
  const letters = decision.clauses.map((_, index) => letterOf(index));
  const cells = (texts: string[]): string =>
    texts.map((text, index) => text.padEnd(letters[index]?.length ?? 1)).join(" ");
  return [
    `Line ${decision.line}: ${spellFormula(decision.formula)}`,
    `  Row  ${cells(letters)}  Outcome`,
    ...rows.map(({ values, outcome, evaluation }, index) => {
      const tests = verdicts?.targets?.get(evaluation.key)?.metBy.join(", ") ?? "";
      const row = `${String(index + 1).padStart(5)}  ${cells([...spellValues(values)])}`;
      return `${row}  ${outcome ? "T" : "F"}        ${tests}`.trimEnd();
    }),
    ...decision.clauses.map(({ text }, index) => {
      const listed = pairs[index]?.map((pair) => `(${pair})`).join(", ");
      return `  ${letters[index]}${hasPairs ? ` ${listed || "has no pair"}` : ""}: ${text}`;
    }),
  ].map((line) => `  ${line}`);
}

function requirementLines(analysis: GraphAnalysis, verdicts: Verdicts | undefined): string[] {
  const { requirements, paths } = analysis;
  const items = requirements.map((requirement, index): Item => {
    const verdict = verdicts?.requirements?.[index];
    const meeting = verdict && describeMeeting(verdict);
    return {
      id: requirement.id,
      status: verdict?.status,
      text: describeRequirement(analysis, requirement),
      details: [...(meeting ? [meeting] : []), ...(verdict?.proofs.flatMap(proofToLines) ?? [])],
    };
  });
  const compound = decisionsOf(requirements).filter(({ clauses }) => clauses.length > 1);
  const hasPairs = analysis.criterion === "mcdc" || analysis.criterion === "racc";
  // After a run, the tests themselves say how the requirements are met.
  const suggests = !verdicts && paths.length > 0 && !isLogic(analysis.criterion);
  return [
    ...numberedLines(items),
    ...compound.flatMap((decision) => tableLines(decision, verdicts, hasPairs)),
    ...(suggests ? [`  ${counted(paths.length, "test path")}:`, ...pathLines(analysis, undefined)] : []),
  ];
}

/** A heading that starts with the title, then the paths or the requirements. */
export function analysisToLines(title: string, analysis: GraphAnalysis, verdicts?: Verdicts): string[] {
  const { criterion, complexity, pathCount, paths, requirements, caveat } = analysis;
  const heading = `${title}: complexity ${complexity}`;
  if (picksPaths(criterion))
    return [`${heading}, ${paths.length} of ${counted(pathCount, "path")}`, ...pathLines(analysis, verdicts)];
  const met = verdicts?.requirements?.filter(({ status }) => status === "met").length;
  return [
    `${heading}, ${counted(requirements.length, "requirement")}${met === undefined ? "" : `, ${met} met`}`,
    ...requirementLines(analysis, verdicts),
    ...(caveat ? [`  ${caveat}`] : []),
  ];
}

export function runToLines({ tests, figures: { lines, branches } }: Verdicts): string[] {
  return [
    ...tests
      .filter(({ callsFocal }) => callsFocal)
      .flatMap((verdict) => [
        `  ${shownOutcome(verdict).padEnd(7)} ${verdict.test.name}: ${describeWalks(verdict)}`,
        ...(verdict.test.isSandboxLimit ? [`          ${verdict.test.advice}`] : []),
        ...(verdict.possibleBug ? [`          ${verdict.possibleBug}`] : []),
        ...(verdict.reason ? [`          ${verdict.reason}`] : []),
        ...(verdict.stray ? [`          ${describeStray(verdict.stray)}`] : []),
      ]),
    `  ${percentOf(branches)}% branches (${branches.covered}/${branches.total}), ${percentOf(lines)}% lines (${lines.covered}/${lines.total})`,
  ];
}
