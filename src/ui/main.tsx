import "@fontsource-variable/inter/wght.css";
import "@fontsource-variable/source-code-pro/wght.css";
import "./tokens.css";
import "./controls/controls.css";
import { createRoot } from "react-dom/client";
import { App } from "./shell/App";
import { startFocus } from "./state/focus";
import { loadParser } from "./state/parser";
import { startRoom } from "./state/room";
import { startSession } from "./state/session";
import { startSyntaxCheck } from "./state/syntax-check";

const container = document.getElementById("root") as HTMLElement;
try {
  // The editor and the graph measure text once, so its font must be there first.
  await Promise.all([loadParser(), document.fonts.load('13px "Source Code Pro Variable"').catch(() => {})]);
  await startSession();
  startRoom();
  startFocus();
  startSyntaxCheck();
  createRoot(container).render(<App />);
} catch (error) {
  container.textContent = `Pathwise could not load: ${(error as Error).message} Reload the page to try again.`;
}
