import "./grading.css";
import { ArrowLeft, Download, FileUp, Play, Square, Trash2 } from "lucide-react";
import { type ReactNode, useEffect } from "react";
import { counted } from "../../../base/text/plurals";
import { IMPORTING, PLATFORMS } from "../../../classroom/platforms/platforms";
import { titleOf, whatItLacks } from "../../../classroom/schema";
import { openTask } from "../../../workspace/exercises/exercise";
import { type App, useApp, useValue } from "../../kit/app";
import { Button } from "../../kit/controls/Button";
import { Empty } from "../../kit/controls/Empty";
import { Menu, MenuHeading, MenuItem } from "../../kit/controls/Menu";
import { Warning } from "../../kit/controls/Warning";
import { showError } from "../../kit/messages";
import { downloadWorkspace } from "../../kit/transfer";
import { useListener } from "../../kit/use-listener";
import { isGradingAtom } from "../../workspace/display";
import { takeIn } from "../../workspace/dropping";
import { chooseFiles } from "../../workspace/incoming";
import { isBusyAtom, stop } from "../../workspace/jobs";
import { Messages } from "../../workspace/Messages";
import { GradeTable } from "./GradeTable";
import {
  adoptOpenExercise,
  chooseExercise,
  downloadCsv,
  downloadFeedback,
  downloadSheet,
  gradeTheRest,
  gradingAtom,
  tableAtom,
  takeHandIns,
} from "./grading";

function pickExercise(app: App): void {
  chooseFiles(false, (dropped) =>
    dropped.then((files) => chooseExercise(app, files)).catch((error) => showError(app, error)),
  );
}

/** A lecturer may paste links that came by mail, or a column of them from a form. */
function onPaste(app: App, { clipboardData }: ClipboardEvent): void {
  const text = clipboardData?.getData("text/plain") ?? "";
  if (/#v\d+\./.test(text))
    void takeHandIns(app, [{ path: "pasted", bytes: new TextEncoder().encode(text) }]);
}

function Actions(): ReactNode {
  const app = useApp();
  const [{ rows }, { exercise, grades }] = [useValue(gradingAtom), useValue(tableAtom)];
  const isBusy = useValue(isBusyAtom);
  const button = (icon: ReactNode, label: string, onClick: () => void, isOn = true): ReactNode => (
    <Button disabled={!isOn} onClick={onClick}>
      {icon} {label}
    </Button>
  );
  const isWhole = exercise !== undefined && grades.length > 0 && !isBusy;
  return (
    <>
      {button(<FileUp />, "Choose the grading file", () => pickExercise(app), !isBusy)}
      {button(<FileUp />, "Add hand-ins", () => chooseFiles(false, (dropped) => takeIn(app, dropped)))}
      {isBusy && button(<Square />, "Stop", () => stop(app))}
      {!isBusy &&
        exercise &&
        grades.length < rows.length &&
        button(<Play />, "Grade the rest", () => gradeTheRest(app))}
      {isBusy && <progress aria-label="Grading" value={grades.length} max={rows.length} />}
      {rows.length > 0 && (
        <output className="aside" aria-label="Progress">
          {grades.length} of {rows.length} graded
        </output>
      )}
      <span className="spacer" />
      {button(<Download />, "Download the CSV", () => exercise && downloadCsv(exercise, grades), isWhole)}
      {isWhole && (
        <Menu
          trigger={
            <Button>
              <Download /> More
            </Button>
          }
        >
          {exercise.isAuthor && (
            <MenuItem
              label="The grading file"
              hint="With the marks that you gave by hand"
              onSelect={() => downloadWorkspace(openTask(exercise, exercise.current))}
            />
          )}
          <MenuHeading>The CSV that a platform imports</MenuHeading>
          {IMPORTING.map((name) => (
            <MenuItem
              key={name}
              label={PLATFORMS[name].name}
              onSelect={() => downloadSheet(app, name, exercise, grades)}
            />
          ))}
        </Menu>
      )}
      {button(
        <Download />,
        "Download the feedback",
        () => exercise && downloadFeedback(exercise, grades),
        isWhole,
      )}
      {button(<Trash2 />, "Clear", () => app.update(gradingAtom, { rows: [] }), rows.length > 0 && !isBusy)}
    </>
  );
}

export function GradingView(): ReactNode {
  const app = useApp();
  const [{ rows }, { exercise, grades }] = [useValue(gradingAtom), useValue(tableAtom)];
  const lacking = exercise && whatItLacks(exercise);
  useEffect(() => adoptOpenExercise(app), []);
  useListener("paste", onPaste);
  return (
    <section className="pane grading" aria-labelledby="grading-heading">
      <div className="pane-bar">
        <Button look="quiet" onClick={() => app.set(isGradingAtom, false)}>
          <ArrowLeft /> Back
        </Button>
        <h2 id="grading-heading">Grading{exercise && `: ${titleOf(exercise)}`}</h2>
        <Actions />
      </div>
      <Messages />
      {lacking && (
        <Warning>This is the students' version, which lacks {lacking}. Choose the grading file.</Warning>
      )}
      <div className="scroll">
        {!exercise ? (
          <Empty title="First choose the grading file">
            {rows.length > 0 && `${counted(rows.length, "hand-in")} will be graded against it. `}
            It is the file that you downloaded with the exercise's link. To grade a lesson, open the lesson
            first.
          </Empty>
        ) : rows.length === 0 ? (
          <Empty title="Drop the hand-ins here">
            Files, a folder or a course platform's zip; or paste links. Each is run again in this browser,
            apart from the others. Nothing is uploaded, and the table is gone when you close the page.
          </Empty>
        ) : (
          <GradeTable
            exercise={exercise}
            grades={grades}
            handIns={rows.flatMap(({ handIn, grade }) => (grade ? handIn : []))}
          />
        )}
      </div>
    </section>
  );
}
