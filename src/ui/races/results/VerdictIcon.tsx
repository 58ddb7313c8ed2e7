import { CircleCheck, CircleX, Wrench } from "lucide-react";
import type { ReactNode } from "react";
import type { Verdict } from "../../../races/oracle/verdict";

export const VERDICTS = {
  pass: { name: "Pass", tone: "good", Icon: CircleCheck },
  semanticFailure: { name: "Failure", tone: "bad", Icon: CircleX },
  concretizationError: { name: "Adapter's error", tone: "unknown", Icon: Wrench },
} as const;

export function VerdictIcon({ kind }: { kind: Verdict["kind"] }): ReactNode {
  const { name, tone, Icon } = VERDICTS[kind];
  return <Icon className="race-icon" data-tone={tone} role="img" aria-label={name} aria-hidden={false} />;
}
