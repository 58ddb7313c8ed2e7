import "@fontsource-variable/inter/wght.css";
import "@fontsource-variable/source-code-pro/wght.css";
import "./tokens.css";
import "./controls/controls.css";
import { createRoot } from "react-dom/client";
import { loadEditor } from "./editor/CodeEditor";
import { startKeeping } from "./offline/keeping";
import { App } from "./shell/App";
import { startFocus } from "./state/focus";
import { loadParser } from "./state/parser";
import { startRoom } from "./state/room";
import { startSession } from "./state/session";
import { startSyntaxCheck } from "./state/syntax-check";

const root = createRoot(document.getElementById("root") as HTMLElement);

async function start(): Promise<void> {
  if (!globalThis.WebAssembly)
    throw new Error(
      "this browser has WebAssembly switched off, as Lockdown Mode does. Allow it for this site.",
    );
  // The editor and the graph measure text once, so its font must be there first.
  await Promise.all([loadParser(), document.fonts.load('13px "Source Code Pro Variable"').catch(() => {})]);
  await startSession();
  startRoom();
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
