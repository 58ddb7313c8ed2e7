import "@fontsource-variable/inter/wght.css";
import "@fontsource-variable/source-code-pro/wght.css";
import "../kit/tokens.css";
import "../kit/controls/controls.css";
import { createRoot } from "react-dom/client";
import { loadEditor } from "../kit/editor/CodeEditor";
import { startFocus } from "../paths/state/focus";
import { startSyntaxCheck } from "../paths/state/syntax-check";
import { startDisplay } from "../workspace/display";
import { loadParser } from "../workspace/parser";
import { startSession } from "../workspace/session";
import { startKeeping } from "./offline/keeping";
import { App } from "./shell/App";

const root = createRoot(document.getElementById("root") as HTMLElement);

async function start(): Promise<void> {
  if (!globalThis.WebAssembly)
    throw new Error(
      "this browser has WebAssembly switched off, as Lockdown Mode does. Allow it for this site.",
    );
  // The editor and the graph measure text once, so its font must be there first.
  await Promise.all([loadParser(), document.fonts.load('13px "Source Code Pro Variable"').catch(() => {})]);
  await startSession();
  startDisplay();
  startFocus();
  startKeeping();
  root.render(<App />);
  // Python is ten times the editor's size, and would hold it up on a slow line.
  void loadEditor().then(startSyntaxCheck);
}

// Not awaited: code that a link needs imports this chunk, and would wait for it for ever.
start().catch((error: Error) =>
  root.render(
    <p className="loading" role="alert" aria-label="Error">
      Pathwise could not load: {error.message} Reload the page to try again.
    </p>,
  ),
);
