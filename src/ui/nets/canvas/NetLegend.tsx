import type { ReactNode } from "react";
import { Legend, type LegendEntry, Sample } from "../../kit/canvas/Legend";

const PLACE = <circle cx="22" cy="11" r="9" />;
const TRANSITION = <rect x="8" y="3" width="28" height="16" rx="2" />;

const SECTIONS: Record<string, LegendEntry[]> = {
  "Places and transitions": [
    [
      <Sample key="place">{PLACE}</Sample>,
      "A place holds tokens. The tokens of all places are the net's state, its marking.",
    ],
    [
      <Sample key="token">
        {PLACE}
        <circle cx="22" cy="11" r="3" className="solid" />
      </Sample>,
      "A token: a resource, a message or a waiting task. It may carry a value.",
    ],
    [
      <Sample key="transition">{TRANSITION}</Sample>,
      "A transition is something that can happen. Firing it moves tokens.",
    ],
    [
      <Sample key="enabled" look="good">
        {TRANSITION}
      </Sample>,
      "It is enabled: it can fire now.",
    ],
    [
      <Sample key="wrong" look="bad">
        {TRANSITION}
      </Sample>,
      "It has a mistake.",
    ],
  ],
  Arcs: [
    [
      <Sample key="flow">
        <path d="M2 11h33" />
        <path d="M42 11l-8-4v8z" className="solid" />
      </Sample>,
      "Firing takes tokens from a place, or gives them to it. The label says which.",
    ],
    [
      <Sample key="read">
        <path d="M2 11h40" />
      </Sample>,
      "Read: the tokens must be there, and stay.",
    ],
    [
      <Sample key="inhibitor">
        <path d="M2 11h32" />
        <circle cx="38" cy="11" r="4" />
      </Sample>,
      "Inhibitor: the tokens must not be there.",
    ],
    [
      <Sample key="reset">
        <path d="M2 11h30" strokeDasharray="5 3" />
        <path d="M32 11l5-4 5 4-5 4z" className="solid" />
      </Sample>,
      "Reset: firing empties the place.",
    ],
  ],
};

export function NetLegend(): ReactNode {
  return <Legend sections={SECTIONS} />;
}
