import { Check, PenLine } from "lucide-react";
import { type ReactNode, useState } from "react";
import { describeGoal } from "../../../classroom/goals/kinds";
import { type HandIn, workIn } from "../../../classroom/grading/matching";
import {
  columnsOf,
  feedbackFor,
  hardestGoals,
  lossesOf,
  pointsIn,
  remarksOn,
} from "../../../classroom/grading/report";
import type { Grade } from "../../../classroom/grading/types";
import { PLATFORMS } from "../../../classroom/platforms/platforms";
import type { Exercise } from "../../../classroom/schema";
import { at } from "../../../paths/graph/types";
import { TextLink } from "../../kit/controls/Button";
import { Modal } from "../../kit/controls/Modal";
import { MarkDialog } from "./MarkDialog";
import { describeWork } from "./work-text";

function average(points: number[]): string {
  return points.length === 0 ? "" : (points.reduce((sum, each) => sum + each, 0) / points.length).toFixed(1);
}

interface GradeTableProps {
  exercise: Exercise;
  grades: Grade[];
  /** One for each grade. */
  handIns: HandIn[];
}

export function GradeTable({ exercise, grades, handIns }: GradeTableProps): ReactNode {
  const [opened, setOpened] = useState<{ grade: Grade; work: string }>();
  // Rows may still be coming in, so the one that is being marked is known by its hand-in.
  const [marking, setMarking] = useState<{ handIn: HandIn; column: number }>();
  const [columns, hardest] = [columnsOf(exercise), grades.length > 1 ? hardestGoals(exercise, grades) : []];
  const row = marking ? handIns.indexOf(marking.handIn) : -1;
  const following = handIns[row + 1];
  const workOf = (handIn: HandIn): string =>
    exercise.tasks.map((task) => describeWork(task, workIn(exercise, task, handIn))).join("\n\n");
  const marked = grades.filter(({ tasks }) => tasks.length > 0);
  const openRow = (grade: Grade, handIn: HandIn | undefined): void =>
    setOpened({ grade, work: handIn ? workOf(handIn).slice(0, 100_000) : "" });
  return (
    <>
      {hardest.length > 0 && (
        <section className="hardest" aria-label="What the class found hard">
          <h3>What the class found hard</h3>
          <ul>
            {hardest.map((text) => (
              <li key={text}>{text}</li>
            ))}
          </ul>
        </section>
      )}
      <table className="grades" aria-label="Grades">
        <thead>
          <tr>
            <th>Student</th>
            <th>Id</th>
            <th className="points">Points</th>
            {columns.map(({ number, goal }) => (
              <th key={number} className="points" title={describeGoal(goal)}>
                {number}
                <small>{describeGoal(goal)}</small>
              </th>
            ))}
            <th>Note</th>
          </tr>
        </thead>
        <tbody>
          {grades.map((grade, index) => (
            // biome-ignore lint/suspicious/noArrayIndexKey: two hand-ins can be alike in all else
            <tr key={index}>
              <th scope="row">
                <TextLink onClick={() => openRow(grade, handIns[index])}>{grade.name || grade.file}</TextLink>
                {grade.name && <small>{grade.file}</small>}
              </th>
              <td>
                {grade.id}
                {grade.origin && grade.origin.id !== grade.id && (
                  <small>
                    {PLATFORMS[grade.origin.platform].name}: {grade.origin.id}
                  </small>
                )}
              </td>
              <td className="points total">
                {grade.points} / {grade.possible}
              </td>
              {columns.map((column, place) => {
                const { share, override, isPending } = column.markIn(grade) ?? {};
                return (
                  <td key={column.number} className="points" data-full={share === 1}>
                    <button
                      type="button"
                      className={isPending ? "text-link" : "cell"}
                      title={`Mark goal ${column.number} by hand`}
                      onClick={() => setMarking({ handIn: at(handIns, index), column: place })}
                    >
                      {override ? <PenLine aria-hidden /> : share === 1 && <Check aria-hidden />}{" "}
                      {pointsIn(column, grade) ?? (isPending ? "Mark" : "–")}
                    </button>
                  </td>
                );
              })}
              <td className="note">
                <strong>{remarksOn(exercise, grade).join(" ")}</strong>{" "}
                <small>{lossesOf(exercise, grade).join(" ")}</small>
              </td>
            </tr>
          ))}
        </tbody>
        <tfoot hidden={marked.length === 0}>
          <tr>
            <th scope="row" colSpan={2}>
              Mean of the {marked.length} that could be read
            </th>
            <td className="points total">{average(marked.map(({ points }) => points))}</td>
            {columns.map((column) => (
              <td key={column.number} className="points">
                {average(marked.flatMap((grade) => pointsIn(column, grade) ?? []))}
              </td>
            ))}
            <td />
          </tr>
        </tfoot>
      </table>
      {marking && row >= 0 && (
        <MarkDialog
          key={`${row} ${marking.column}`}
          {...{
            exercise,
            column: at(columns, marking.column),
            grade: at(grades, row),
            handIn: marking.handIn,
          }}
          onNext={following && (() => setMarking({ ...marking, handIn: following }))}
          onClose={() => setMarking(undefined)}
        />
      )}
      {opened && (
        <Modal title="Feedback" isWide onClose={() => setOpened(undefined)}>
          <pre>{feedbackFor(exercise, opened.grade)}</pre>
          {opened.work.trim() && <h3>Their work</h3>}
          <pre>{opened.work}</pre>
        </Modal>
      )}
    </>
  );
}
