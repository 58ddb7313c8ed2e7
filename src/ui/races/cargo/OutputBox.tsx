import { FileUp } from "lucide-react";
import type { ClipboardEvent, ReactNode } from "react";
import { decodeText } from "../../../base/text/decode";
import type { Dropped } from "../../../project/text-file";
import { type App, useApp, useValue } from "../../kit/app";
import { atomPer } from "../../kit/atoms";
import { Button } from "../../kit/controls/Button";
import { clearMessages, showError } from "../../kit/messages";
import { netIdAtom } from "../../nets/state/documents";
import { netPanesAtom } from "../../nets/state/panes";
import { chooseFiles } from "../../workspace/incoming";
import { openCountAtom } from "../../workspace/workspace";
import { keepSearch } from "../state/results";
import { setupAtom } from "../state/setup";
import { showRun } from "../state/shown";

/** What has been typed into the box and not yet judged, by net. */
const typedAtom = atomPer(openCountAtom, () => new Map<string, string>());

/** Tells whether the output could be judged. */
async function judgeOutput(app: App, output: string | Promise<string>): Promise<boolean> {
  try {
    clearMessages(app);
    const [text, { judgePasted }] = await Promise.all([
      output,
      import("../../../races/backends/tokio/pasted"),
    ]);
    const setup = app.get(setupAtom);
    if (!setup.model) return false;
    const { report, shown, revision: recorded } = judgePasted(setup.model, text);
    if (recorded !== setup.revision)
      report.notes.push("This output is of another adapter, subject or version than the one here.");
    keepSearch(app, setup, { report, recorded, isFinished: true });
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
  const id = useValue(netIdAtom);
  const text = useValue(typedAtom).get(id) ?? "";
  const setText = (typed: string): void => app.set(typedAtom, (all) => new Map(all).set(id, typed));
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
        {text && <Button onClick={() => judge(text)}>Judge it</Button>}
        <Button onClick={() => chooseFiles(false, (chosen) => judgeOutput(app, textOf(chosen)))}>
          <FileUp /> Open its file
        </Button>
      </div>
    </div>
  );
}
