import { FileUp } from "lucide-react";
import { type ClipboardEvent, type ReactNode, useState } from "react";
import { decodeText } from "../../../project/decode";
import type { Dropped } from "../../../project/text-file";
import { type App, useApp } from "../../kit/app";
import { clearMessages, showError } from "../../kit/messages";
import { netPanesAtom } from "../../nets/state/panes";
import { chooseFiles } from "../../workspace/incoming";
import { searchAtom } from "../state/searching";
import { setupAtom } from "../state/setup";
import { showRun } from "../state/shown";

/** Tells whether the output could be judged. */
async function judgeOutput(app: App, output: string | Promise<string>): Promise<boolean> {
  try {
    clearMessages(app);
    const [text, { judgePasted }] = await Promise.all([
      output,
      import("../../../races/backends/tokio/pasted"),
    ]);
    const { model, revision } = app.get(setupAtom);
    if (!model) return false;
    const { report, shown, revision: recorded } = judgePasted(model, text);
    if (recorded !== revision)
      report.notes.push("This output is of another adapter, subject or version than the one here.");
    app.update(searchAtom, {
      last: { model, revision, recorded, report, only: undefined, isFinished: true },
    });
    showRun(app, shown, recorded);
    app.update(netPanesAtom, { lower: "races" });
    return true;
  } catch (error) {
    showError(app, error);
    return false;
  }
}

async function textOf(chosen: Promise<Dropped[]>): Promise<string> {
  return (await chosen).map(({ path, bytes }) => decodeText(path, bytes)).join("\n");
}

/** Takes what any of this net's Cargo projects printed. Each run there says which scenario it is. */
export function OutputBox(): ReactNode {
  const app = useApp();
  const [text, setText] = useState("");
  const judge = async (output: string): Promise<void> =>
    setText((await judgeOutput(app, output)) ? "" : text);
  // Thousands of lines would make the box slow, and nobody reads them there.
  const onPaste = (event: ClipboardEvent): void => {
    if (text) return;
    event.preventDefault();
    judge(event.clipboardData.getData("text/plain"));
  };
  return (
    <div className="race-output">
      <label className="field">
        Output of cargo
        <textarea
          className="code"
          rows={2}
          spellCheck={false}
          placeholder="Paste it here"
          value={text}
          onPaste={onPaste}
          onChange={({ target }) => setText(target.value)}
        />
      </label>
      <div className="race-actions">
        {text && (
          <button type="button" className="button" onClick={() => judge(text)}>
            Judge it
          </button>
        )}
        <button
          type="button"
          className="button"
          onClick={() => chooseFiles(false, (chosen) => judgeOutput(app, textOf(chosen)))}
        >
          <FileUp /> Open its file
        </button>
      </div>
    </div>
  );
}
