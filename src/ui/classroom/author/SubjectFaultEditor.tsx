import { FilePen } from "lucide-react";
import type { ReactNode } from "react";
import { isStale } from "../../../classroom/authoring/faulty-versions";
import type { GoalOf } from "../../../classroom/goals/kinds";
import { useApp, useValue } from "../../kit/app";
import { Button } from "../../kit/controls/Button";
import { Check } from "../../kit/controls/Check";
import { Field } from "../../kit/controls/Field";
import { useBuiltIn } from "../../races/binding/VariantSelect";
import { subjectFileAtom } from "../../races/state/setup";
import { OptionSelect } from "../controls";
import { dialogAtom } from "../exercise-state";
import { changeGoal } from "./authoring";
import { FaultDialog } from "./FaultDialog";

export default function SubjectFaultEditor({ goal }: { goal: GoalOf<"expose"> }): ReactNode {
  const app = useApp();
  const isEditing = useValue(dialogAtom) === `goal ${goal.id}`;
  const subject = useValue(subjectFileAtom);
  const builtIn = useBuiltIn();
  const variants = builtIn?.variants ?? [];
  if (!subject?.text)
    return (
      <p className="aside">
        A fault goes into a copy of the subject's file. In the Adapter tab, first paste the subject or press
        Edit a copy.
      </p>
    );
  const { path } = subject;
  const text = goal.path === path ? goal.text : undefined;
  const take = (chosen: string): void => {
    const variant = variants.find(({ name }) => name === chosen);
    if (!variant) return;
    const base = builtIn?.binding.files[0]?.text;
    const isReplacing = goal.text !== undefined || goal.name !== "";
    const undoMessage = isReplacing ? "Replaced the faulty version with a built-in one." : undefined;
    changeGoal(app, goal, { path, name: variant.title, text: variant.text, base }, undoMessage);
  };
  const version = { path, text: text ?? subject.text, base: text && goal.base, right: subject.text };
  return (
    <>
      {variants.length > 0 && (
        <OptionSelect
          label="A built-in fault"
          value={variants.find((each) => each.text === text)?.name ?? ""}
          options={[
            { value: "", text: text === undefined ? "Choose one, or write your own" : "Your own" },
            ...variants.map(({ name, title }) => ({ value: name, text: title })),
          ]}
          onChange={take}
        />
      )}
      <Field
        label="What goes wrong, as students are told"
        value={goal.name}
        onChange={(name) => changeGoal(app, goal, { name })}
      />
      <Button onClick={() => app.set(dialogAtom, `goal ${goal.id}`)}>
        <FilePen /> {text === undefined ? "Write" : "Edit"} the faulty version
        {isStale(version) && <span className="badge caution">stale</span>}
      </Button>
      <Check isOn={goal.isHidden} onChange={(isHidden) => changeGoal(app, goal, { isHidden })}>
        Keep it out of the link, and mark this goal only when grading
      </Check>
      {isEditing && (
        <FaultDialog version={version} onChange={(change) => changeGoal(app, goal, { path, ...change })} />
      )}
    </>
  );
}
