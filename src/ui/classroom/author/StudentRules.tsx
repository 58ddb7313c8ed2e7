import type { ReactNode } from "react";
import type { Task } from "../../../classroom/schema";
import { useApp } from "../../kit/app";
import { Check } from "../../kit/controls/Check";
import { changeTask } from "./authoring";

const RULES = [
  { field: "lockedSource", onCode: "Lock the source", onNet: "Lock the net, the adapter and the subject" },
  {
    field: "hideGenerators",
    onCode: "Hide the generators",
    onNet: "Hide Find races and the derived scenarios",
  },
  {
    field: "hideAnswers",
    onCode: "Hide the answers: paths, complexity and proofs",
    onNet: "Hide Analyse and the reachability graph",
  },
] as const;

export function StudentRules({ task }: { task: Task }): ReactNode {
  const app = useApp();
  return RULES.map(({ field, onCode, onNet }) => (
    <Check key={field} isOn={task[field]} onChange={(isOn) => changeTask(app, { [field]: isOn })}>
      {task.net ? onNet : onCode}
    </Check>
  ));
}
