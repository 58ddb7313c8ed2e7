import "@fontsource-variable/inter/wght.css";
import "@fontsource-variable/source-code-pro/wght.css";
import "../kit/tokens.css";
import "../kit/controls/controls.css";
import "../kit/controls/text.css";
import "../kit/controls/floating.css";
import "../kit/controls/rows.css";
import { createRoot } from "react-dom/client";
import { AppContext } from "../kit/app";
import { createApp } from "./create-app";
import { browserServices } from "./services";
import { Shell } from "./shell/Shell";

const root = createRoot(document.getElementById("root") as HTMLElement);

async function start(): Promise<void> {
  if (!globalThis.WebAssembly)
    throw new Error(
      "this browser has WebAssembly switched off, as Lockdown Mode does. Allow it for this site.",
    );
  // The editor and the graph measure text once, so its font must be there first.
  const font = document.fonts.load('13px "Source Code Pro Variable"').catch(() => {});
  const app = createApp(await browserServices());
  await Promise.all([font, app.ready]);
  root.render(
    <AppContext value={app}>
      <Shell />
    </AppContext>,
  );
}

// Not awaited: code that a link needs imports this chunk, and would wait for it for ever.
start().catch((error: Error) =>
  root.render(
    <p className="loading" role="alert" aria-label="Error">
      Pathwise could not load: {error.message} Reload the page to try again.
    </p>,
  ),
);
