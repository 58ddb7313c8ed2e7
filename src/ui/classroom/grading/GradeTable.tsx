import { Check } from "lucide-react";
import { type ReactNode, useState } from "react";
import { describeGoal } from "../../../classroom/goals/kinds";
import type { Grade } from "../../../classroom/grading/grade";
import type { HandIn } from "../../../classroom/grading/matching";
import { columnsOf, feedbackFor, lossesOf, pointsIn, remarksOn } from "../../../classroom/grading/report";
import { type Exercise, workOn } from "../../../classroom/schema";
import type { Work } from "../../../classroom/task";
import { describeStep, type Step } from "../../../nets/net";
import { TextLink } from "../../kit/controls/Button";
import { Modal } from "../../kit/controls/Modal";
import { type GradingRow, gradesOf } from "./grading";

function describeWork({ tests, net }: Work): string {
  if (!net) return tests;
  const line = (kind: string, { steps }: { steps: Step[] }): string =>
    `${kind}: ${steps.map(describeStep).join(", ")}`;
  return [
    ...(net.runs ?? []).filter(({ steps }) => steps.length > 0).map((run) => line("Run", run)),
    ...(net.races?.scripts ?? []).map((script) => line("Scenario", script)),
  ].join("\n");
}

function workIn(handIn: HandIn): string {
  if (!("exercise" in handIn)) return "tests" in handIn ? handIn.tests : "";
  const { exercise } = handIn;
  return exercise.tasks.map((task) => describeWork(workOn(exercise, task))).join("\n\n");
}

function average(points: number[]): string {
  return points.length === 0 ? "" : (points.reduce((sum, each) => sum + each, 0) / points.length).toFixed(1);
}

export function GradeTable({ exercise, rows }: { exercise: Exercise; rows: GradingRow[] }): ReactNode {
  const [opened, setOpened] = useState<{ grade: Grade; work: string }>();
  const [columns, grades] = [columnsOf(exercise), gradesOf(rows)];
  const handIns = rows.filter(({ grade }) => grade).map(({ handIn }) => handIn);
  const marked = grades.filter(({ tasks }) => tasks.length > 0);
  const openRow = (grade: Grade, handIn: HandIn | undefined): void =>
    setOpened({ grade, work: handIn ? workIn(handIn).slice(0, 100_000) : "" });
  return (
    <>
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
              <td>{grade.id}</td>
              <td className="points total">
                {grade.points} / {grade.possible}
              </td>
              {columns.map((column) => (
                <td key={column.number} className="points" data-full={column.markIn(grade)?.share === 1}>
                  {column.markIn(grade)?.share === 1 && <Check aria-hidden />}{" "}
                  {pointsIn(column, grade) ?? "–"}
                </td>
              ))}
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
