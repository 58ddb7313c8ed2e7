import { type ReactNode, useMemo } from "react";
import { ownSourceIn } from "../../../classroom/modes";
import { faultyNets, startingNet, taskNetOf, withNet } from "../../../classroom/nets/documents";
import { type Exercise, type Task, withWork } from "../../../classroom/schema";
import { sourceOf, type TaskNet, type Work } from "../../../classroom/task";
import { meaningOf } from "../../../nets/meaning";
import { parseNet } from "../../../nets/text/parse";
import { isLogic } from "../../../paths/criteria/names";
import { findFunction } from "../../../paths/syntax/functions";
import { withFile } from "../../../project/project";
import { openTask } from "../../../workspace/exercises/exercise";
import { useApp, useValue } from "../../kit/app";
import { TextLink } from "../../kit/controls/Button";
import { Warning } from "../../kit/controls/Warning";
import { focusAtom } from "../../paths/state/focus";
import { undoable } from "../../workspace/undo";
import { currentWorkspace, updateWorkspace, workspaceAtom } from "../../workspace/workspace";
import { showDocument } from "../exercise-state";

// Warns a student when the code, graph or net on show is not the one that the goals are checked on.

interface Props {
  exercise: Exercise;
  task: Task;
  work: Work;
}

function OtherCode({ exercise, task, work }: Props): ReactNode {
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
      (isLogic(workspace.criterion) && !isLogic(task.criterion)),
  );
  if (!work.files && !isElsewhere) return null;
  const restore = (): void => {
    const original = openTask(withWork(exercise, task, { files: undefined }), exercise.current);
    const isWork = original.files !== currentWorkspace(app).files;
    updateWorkspace(app, { ...original, selection: undefined }, isWork);
  };
  if (!work.files)
    return (
      <Warning>
        The goals are about another graph. <TextLink onClick={restore}>Show it</TextLink>
      </Warning>
    );
  return (
    <Warning>
      The goals are checked on the original code.{" "}
      <TextLink onClick={() => undoable(app, "Restored the original code.", restore)}>Restore it</TextLink>
    </Warning>
  );
}

function OtherNet({ net, task, work }: Props & { net: TaskNet }): ReactNode {
  const app = useApp();
  const isElsewhere = useValue(workspaceAtom, (workspace) => workspace.view !== "nets");
  const own = work.net ?? net;
  const isOwnNet = useMemo(
    () => meaningOf(parseNet(own.text).net) !== meaningOf(parseNet(net.text).net),
    [own.text, net.text],
  );
  const given = [net, ...faultyNets(net, task)];
  const codeOf = (each: TaskNet): string => JSON.stringify(taskNetOf(each).races);
  const isOwnCode = net.races !== undefined && !given.map(codeOf).includes(codeOf(own));
  if (isElsewhere)
    return (
      <Warning>
        The goals are about a net.{" "}
        <TextLink onClick={() => updateWorkspace(app, { view: "nets" })}>Show it</TextLink>
      </Warning>
    );
  if (!isOwnNet && !isOwnCode) return null;
  const restore = (): void => showDocument(app, withNet(work.net, startingNet(net, task)));
  return (
    <Warning>
      The goals are checked on the original {isOwnNet ? "net" : "code"}.{" "}
      <TextLink onClick={() => undoable(app, "Restored the original net and its code.", restore)}>
        Restore it
      </TextLink>
    </Warning>
  );
}

/** Where the code is the work, it is meant to differ. */
function StartAgain({ exercise, task, work }: Props): ReactNode {
  const app = useApp();
  if (ownSourceIn(work, task) === sourceOf(task)) return null;
  const restore = (): void => {
    const files = withFile(work.files ?? [], task.source, sourceOf(task));
    updateWorkspace(
      app,
      { ...openTask(withWork(exercise, task, { files }), exercise.current), selection: undefined },
      true,
    );
  };
  return (
    <p className="aside">
      You have changed {task.source}.{" "}
      <TextLink onClick={() => undoable(app, "Restored the code that you started with.", restore)}>
        Start it again
      </TextLink>
    </p>
  );
}

export function NotTheOriginal(props: Props): ReactNode {
  const { net, mode } = props.task;
  if (mode === "code") return <StartAgain {...props} />;
  return net ? <OtherNet {...props} net={net} /> : <OtherCode {...props} />;
}
