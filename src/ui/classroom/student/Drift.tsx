import { type ReactNode, useMemo } from "react";
import { openTask, withWork } from "../../../classroom/exercise";
import { startingNet, taskNetOf, withFault, withNet } from "../../../classroom/nets/documents";
import { meaningOf } from "../../../nets/meaning";
import { parseNet } from "../../../nets/text/parse";
import { findFunction } from "../../../paths/syntax/functions";
import type { Exercise, Task, TaskNet, Work } from "../../../workspace/exercise-schema";
import { useApp, useValue } from "../../kit/app";
import { Warning } from "../../kit/controls/Warning";
import { focusAtom } from "../../paths/state/focus";
import { undoable } from "../../workspace/undo";
import { currentWorkspace, updateWorkspace, workspaceAtom } from "../../workspace/workspace";
import { showDocument } from "../exercise-state";

// Goals are about the task's own code, graph or net, which may not be what is on show.

interface DriftProps {
  exercise: Exercise;
  task: Task;
  work: Work;
}

function Offer({
  children,
  action,
  onClick,
}: {
  children: string;
  action: string;
  onClick: () => void;
}): ReactNode {
  return (
    <Warning>
      {children}{" "}
      <button type="button" className="text-link" onClick={onClick}>
        {action}
      </button>
    </Warning>
  );
}

function CodeDrift({ exercise, task, work }: DriftProps): ReactNode {
  const app = useApp();
  const isOtherFunction = useValue(focusAtom, ({ module, analysis }) => {
    const asked = module && findFunction(module.functions, task.function);
    return asked !== undefined && analysis !== undefined && analysis.focal.name !== asked.name;
  });
  const isElsewhere = useValue(
    workspaceAtom,
    (workspace) =>
      workspace.source !== task.source ||
      isOtherFunction ||
      workspace.split !== task.split ||
      (workspace.criterion === "mcdc" && task.criterion !== "mcdc"),
  );
  if (!work.files && !isElsewhere) return null;
  const restore = (): void => {
    const original = openTask(withWork(exercise, task, { files: undefined }), exercise.current);
    updateWorkspace(
      app,
      { ...original, selection: undefined },
      original.files !== currentWorkspace(app).files,
    );
  };
  return (
    <Offer
      action={work.files ? "Restore it" : "Show it"}
      onClick={work.files ? () => undoable(app, "Restored the original code.", restore) : restore}
    >
      {work.files ? "The goals are checked on the original code." : "The goals are about another graph."}
    </Offer>
  );
}

function NetDrift({ net, task, work }: DriftProps & { net: TaskNet }): ReactNode {
  const app = useApp();
  const isElsewhere = useValue(workspaceAtom, (workspace) => workspace.view !== "nets");
  const own = work.net ?? net;
  const isOwnNet = useMemo(
    () => meaningOf(parseNet(own.text).net) !== meaningOf(parseNet(net.text).net),
    [own.text, net.text],
  );
  const given = [net, ...task.goals.flatMap((goal) => (goal.kind === "expose" ? withFault(net, goal) : []))];
  const codeOf = (each: TaskNet): string => JSON.stringify(taskNetOf(each).races);
  const isOwnCode = net.races !== undefined && !given.map(codeOf).includes(codeOf(own));
  if (isElsewhere)
    return (
      <Offer action="Show it" onClick={() => updateWorkspace(app, { view: "nets" })}>
        The goals are about a net.
      </Offer>
    );
  if (!isOwnNet && !isOwnCode) return null;
  return (
    <Offer
      action="Restore it"
      onClick={() =>
        undoable(app, "Restored the original net and its code.", () =>
          showDocument(app, withNet(work.net, startingNet(net, task))),
        )
      }
    >
      {`The goals are checked on the original ${isOwnNet ? "net" : "code"}.`}
    </Offer>
  );
}

export function Drift(props: DriftProps): ReactNode {
  const { net } = props.task;
  return net ? <NetDrift {...props} net={net} /> : <CodeDrift {...props} />;
}
