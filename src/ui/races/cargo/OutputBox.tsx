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
const typedAtom = atomPer<Record<string, string>>(openCountAtom, () => ({}));

async function judgeOutput(app: App, output: string | Promise<string>): Promise<void> {
  try {
    clearMessages(app);
    const text = await output;
    const { judgePasted } = await import("../../../races/backends/tokio/pasted");
    const setup = app.get(setupAtom);
    if (!setup.model) return;
    const { report, shown, revision: recorded } = judgePasted(setup.model, text);
    if (recorded !== setup.revision)
      report.notes.push("This output is of another adapter, subject or version than the one here.");
    keepSearch(app, setup, { report, recorded, isFinished: true });
    showRun(app, shown, recorded);
    app.update(netPanesAtom, { lower: "races" });
    // What was typed stays if a file was judged instead.
    if (typeof output === "string") app.update(typedAtom, { [setup.id]: "" });
  } catch (error) {
    showError(app, error);
  }
}

async function textOf(chosen: Promise<Dropped[]>): Promise<string> {
  return (await chosen).map(({ path, bytes }) => decodeText(path, bytes)).join("\n");
}

/** Takes what any of this net's Cargo projects printed. Each run there says which scenario it is. */
export function OutputBox(): ReactNode {
  const app = useApp();
  const id = useValue(netIdAtom);
  const text = useValue(typedAtom)[id] ?? "";
  const setText = (typed: string): void => app.update(typedAtom, { [id]: typed });
  // Thousands of lines would make the box slow, and nobody reads them there.
  const onPaste = (event: ClipboardEvent): void => {
    if (text) return;
    event.preventDefault();
    judgeOutput(app, event.clipboardData.getData("text/plain"));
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
        {text && <Button onClick={() => judgeOutput(app, text)}>Judge it</Button>}
        <Button onClick={() => chooseFiles(false, (chosen) => judgeOutput(app, textOf(chosen)))}>
          <FileUp /> Open its file
        </Button>
      </div>
    </div>
  );
}

/** How to get a verdict, until there is one. */
export function CargoSteps(): ReactNode {
  return (
    <section className="scroll race-steps" aria-label="Testing Rust">
      <div>
        <h2>Rust runs on your machine, and is judged here</h2>
        <ol>
          <li>
            Press <b>Download project</b>.
          </li>
          <li>
            Unpack it, and run <code>cargo run &gt; runs.txt</code> there.
          </li>
          <li>Open that file here, or paste what it holds.</li>
        </ol>
        <p className="aside">
          For a deeper search, use <code>pathwise net test</code>.
        </p>
      </div>
      <OutputBox />
    </section>
  );
}
