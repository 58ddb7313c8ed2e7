import type { GraphAnalysis } from "../../paths/analysis";
import { isLogic, picksPaths } from "../../paths/criteria/names";
import { edgesIn, type Graph, likelyPart, linesOfNode } from "../../paths/graph/types";
import { describeResult } from "../../paths/path";
import type { Proof } from "../../paths/proof/proofs";
import { describeRequirement } from "../../paths/requirements/describe";
import { decisionsOf } from "../../paths/requirements/list";
import { spellValues } from "../../paths/requirements/logic";
import { letterOf, spellFormula, truthTableOf } from "../../paths/requirements/mcdc";
import type { Decision } from "../../paths/requirements/types";
import { statusOf, type Verdicts } from "../../paths/run/verdicts";

// The JSON that `docs/command.md` describes. Programs rely on it: add to it, and change nothing.

function nodeId({ names }: Graph, id: number): string {
  return names?.[id] ?? `n${id}`;
}

function proofToJson({ reasons, assumptions, otherCases }: Proof): object {
  return { reasons, assumptions, otherCases };
}

function graphToJson(graph: Graph, verdicts: Verdicts | undefined): object {
  return {
    entry: nodeId(graph, 0),
    nodes: graph.nodes.map((node) => ({
      id: nodeId(graph, node.id),
      lines: linesOfNode(node),
      exit: node.exit,
      unreachable: node.unreachable,
      unlikely: node.unlikely,
    })),
    edges: edgesIn(likelyPart(graph, verdicts?.takenEdges)).map(({ from, to, kind, condition }) => ({
      from: nodeId(graph, from),
      to: nodeId(graph, to),
      kind,
      condition,
    })),
  };
}

function decisionToJson(decision: Decision, verdicts: Verdicts | undefined): object {
  const { rows, pairs } = truthTableOf(decision);
  return {
    line: decision.line,
    text: decision.text,
    formula: spellFormula(decision.formula),
    conditions: decision.clauses.map(({ text }, index) => ({
      name: letterOf(index),
      text,
      pairs: pairs[index],
    })),
    rows: rows.map(({ values, outcome, evaluation }, index) => ({
      row: index + 1,
      values: spellValues(values),
      evaluated: spellValues(evaluation.values),
      outcome,
      metBy: verdicts?.targets?.get(evaluation.key)?.metBy,
    })),
  };
}

function requirementsToJson(analysis: GraphAnalysis, verdicts: Verdicts | undefined): object {
  const { graph, criterion, requirements } = analysis;
  const requirementDetails = requirements.map((requirement, index) => {
    const { id, key, detail } = requirement;
    const { status, metBy, sideTripsBy, proofs } = verdicts?.requirements?.[index] ?? {};
    const variable = detail.kind === "flow" ? detail.variable : undefined;
    const text = describeRequirement(analysis, requirement);
    return { id, key, text, variable, status, metBy, sideTripsBy, proofs: proofs?.map(proofToJson) };
  });
  if (isLogic(criterion))
    return {
      requirementDetails,
      decisions: decisionsOf(requirements).map((each) => decisionToJson(each, verdicts)),
    };
  return {
    requirements: requirements.map(({ nodes }) => nodes.map((id) => nodeId(graph, id))),
    requirementDetails,
  };
}

export function analysisToJson(analysis: GraphAnalysis, verdicts?: Verdicts): object {
  const { criterion, graph, complexity, pathCount, caveat, warnings } = analysis;
  const { paths } = verdicts ?? analysis;
  return {
    complexity,
    pathCount: pathCount.toString(),
    graph: graphToJson(graph, verdicts),
    paths: paths.map((path) => {
      const proof = verdicts?.proofs.get(path.id);
      return {
        id: path.id,
        nodes: path.nodes.map((id) => nodeId(graph, id)),
        conditions: path.conditions.map(({ text }) => text),
        result: describeResult(path.result),
        status: verdicts && statusOf(verdicts, path),
        proof: proof && proofToJson(proof),
        substituteFor: path.substituteFor,
        tours: path.tours,
      };
    }),
    ...(!picksPaths(criterion) && requirementsToJson(analysis, verdicts)),
    caveat,
    warnings,
    tests: verdicts?.tests.map(
      ({ test, callsFocal, followed, meets, mayHaveFollowed, possibleBug, reason }) => ({
        name: test.name,
        outcome: test.outcome,
        callsFocal,
        followed,
        meets,
        mayHaveFollowed,
        message: test.message,
        advice: test.advice ?? undefined,
        isSandboxLimit: test.isSandboxLimit,
        possibleBug,
        reason,
      }),
    ),
    coverage: verdicts?.figures,
  };
}
