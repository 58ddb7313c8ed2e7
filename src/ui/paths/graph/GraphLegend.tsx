import type { ReactNode } from "react";
import { Legend, type LegendEntry, Sample } from "../../kit/canvas/Legend";
import { STATUSES } from "../list/row-parts";

const BOX = <rect x="2" y="3" width="40" height="16" rx="4" />;
const PILL = <rect x="2" y="3" width="40" height="16" rx="8" />;

function shape(look: string | undefined, ...parts: [ReactNode, ReactNode?]): ReactNode {
  return (
    <Sample look={look}>
      {parts[0]}
      {parts[1]}
    </Sample>
  );
}

function gutter(name: string): ReactNode {
  return <span className={`gutter gutter-${name}`} />;
}

const SECTIONS: Record<string, LegendEntry[]> = {
  "Shapes in the graph": [
    [shape("solid", PILL), "The function is called."],
    [shape(undefined, BOX), "Statements that always run together."],
    [shape(undefined, <path d="M2 11l7-8h26l7 8-7 8H9z" />), "A decision. Each arrow out of it is a branch."],
    [shape(undefined, PILL), "It returns."],
    [shape(undefined, PILL, <rect x="5" y="6" width="34" height="10" rx="5" />), "It raises an exception."],
    [shape("dotted", <path d="M2 11h40l-7-4m7 4l-7 4" fill="none" />), "Where an exception goes."],
    [
      shape(
        undefined,
        <circle cx="22" cy="11" r="9" />,
        <text x="22" y="15">
          3
        </text>,
      ),
      "A node's number, by which paths and exercises name it. It is not a line number.",
    ],
  ],
  "Colours in the graph": [
    [shape("good", BOX), "A test ran it, and took every way out."],
    [shape("caution", BOX), "A test ran it, but one way out was never taken."],
    [shape("bad", BOX), "No test ran it."],
    [shape("lit", BOX), "It is on the path or the test that you picked."],
  ],
  "Marks beside the code": [
    [gutter("covered"), "A test ran this line. Beside a test: it passed."],
    [gutter("partial"), "It ran, but one of its branches was never taken."],
    [gutter("missed"), "No test ran this line. Beside a test: it failed."],
    [gutter("possible-bug"), "This test shows a possible bug."],
  ],
  "Words beside a path": (["followed", "missed", "infeasible"] as const).map((word) => [
    STATUSES[word].glyph,
    `${word}: ${STATUSES[word].meaning}`,
  ]),
};

export function GraphLegend(): ReactNode {
  return <Legend sections={SECTIONS} />;
}
