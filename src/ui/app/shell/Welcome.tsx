import "./welcome.css";
import { atom } from "jotai/vanilla";
import { ClipboardPaste, GraduationCap, Swords, X } from "lucide-react";
import type { ReactNode } from "react";
import { THREAD_EXAMPLES } from "../../../examples/catalogue";
import { LESSONS } from "../../../examples/lessons";
import { type App, useApp, useValue } from "../../kit/app";
import { Button, IconButton } from "../../kit/controls/Button";
import { notify } from "../../kit/messages";
import { pasteOverSource } from "../../paths/source/paste-whole";
import { revealAtom } from "../../paths/state/panes";
import { displayAtom } from "../../workspace/display";
import { isBusyAtom } from "../../workspace/jobs";
import { openEntry } from "../../workspace/links";
import { currentWorkspace, openAtom } from "../../workspace/workspace";

const isDismissedAtom = atom(false);

/** It is for someone who came with no link and no draft, until they have done anything. */
const isShownAtom = atom((get) => {
  const [{ openCount, pristine }, { present, embed }] = [get(openAtom), get(displayAtom)];
  return openCount === 0 && pristine && !present && !embed && !get(isDismissedAtom) && !get(isBusyAtom);
});

function explore(app: App): void {
  app.set(isDismissedAtom, true);
  app.set(revealAtom, { file: currentWorkspace(app).source, line: 1, how: "select all" });
  notify(
    app,
    "Paste your own Python over the selected code, or keep this example. Then press Generate tests.",
    { label: "Paste from the clipboard", run: () => pasteOverSource(app) },
  );
}

async function findRace(app: App): Promise<void> {
  if (THREAD_EXAMPLES[0]) await openEntry(app, THREAD_EXAMPLES[0]);
  notify(
    app,
    "Press Find races to see this class go wrong under two threads, or paste a class of your own over it.",
  );
}

const WAYS = [
  {
    Icon: ClipboardPaste,
    title: "Explore a function",
    hint: "Paste Python over the example code",
    go: explore,
  },
  {
    Icon: GraduationCap,
    title: "Learn",
    hint: "Start the first lesson",
    go: (app: App) => LESSONS[0] && openEntry(app, LESSONS[0]),
  },
  { Icon: Swords, title: "Find a race", hint: "In a class for threads or asyncio", go: findRace },
];

export function Welcome(): ReactNode {
  const app = useApp();
  if (!useValue(isShownAtom)) return null;
  return (
    <section className="welcome" aria-label="Welcome">
      <div>
        <h2>See every path through a Python function, and get a test for each.</h2>
        <p>It runs in your browser: no account, no key, and your code is not uploaded.</p>
      </div>
      <ul className="ways">
        {WAYS.map(({ Icon, title, hint, go }) => (
          <li key={title}>
            <Button onClick={() => go(app)}>
              <Icon /> {title}
            </Button>
            <small>{hint}</small>
          </li>
        ))}
      </ul>
      <IconButton label="Hide the welcome" onClick={() => app.set(isDismissedAtom, true)}>
        <X />
      </IconButton>
    </section>
  );
}
