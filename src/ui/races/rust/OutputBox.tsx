import { FileUp } from "lucide-react";
import { type ClipboardEvent, type ReactNode, useState } from "react";
import { decodeText } from "../../../project/decode";
import type { Dropped } from "../../../project/text-file";
import { clearMessages, showError } from "../../kit/messages";
import { useNetPanes } from "../../nets/state/panes";
import { chooseFiles } from "../../workspace/incoming";
import { useSearch } from "../state/searching";
import { useSetup } from "../state/setup";
import { showRun } from "../state/shown";

/** Tells whether the output could be judged. */
async function judgeOutput(output: string | Promise<string>): Promise<boolean> {
  try {
    clearMessages();
    const [text, { judgePasted }] = await Promise.all([
      output,
      import("../../../races/backends/tokio/pasted"),
    ]);
    const { model, revision } = useSetup.getState();
    if (!model) return false;
    const { report, shown, revision: recorded } = judgePasted(model, text);
    if (recorded !== revision)
      report.notes.push("This output is of another adapter, subject or version than the one here.");
    useSearch.setState({ last: { model, revision, recorded, report, only: undefined, isFinished: true } });
    showRun(shown, recorded);
    useNetPanes.setState({ lower: "races" });
    return true;
  } catch (error) {
    showError(error);
    return false;
  }
}

async function textOf(chosen: Promise<Dropped[]>): Promise<string> {
  return (await chosen).map(({ path, bytes }) => decodeText(path, bytes)).join("\n");
}

/** Takes what any of this net's Cargo projects printed. Each run there says which scenario it is. */
export function OutputBox(): ReactNode {
  const [text, setText] = useState("");
  const judge = async (output: string): Promise<void> => setText((await judgeOutput(output)) ? "" : text);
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
          onClick={() => chooseFiles(false, (chosen) => judgeOutput(textOf(chosen)))}
        >
          <FileUp /> Open its file
        </button>
      </div>
    </div>
  );
}
