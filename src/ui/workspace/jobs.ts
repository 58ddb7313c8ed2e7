import { atom, type Getter } from "jotai/vanilla";
import type { App } from "../kit/app";
import { clearMessages, notify, showError } from "../kit/messages";
import { openCountAtom } from "./workspace";

export interface Job {
  /** The part of the page that started it, and shows its status. */
  owner: "paths" | "experiment" | "analysis" | "race search" | "races" | "classroom";
  status: string;
  /** Why the work has lost its point, once it has. It is asked again whenever what it reads changes. */
  whyStop?: (get: Getter) => string | false;
}

/** There is one Python, so one job runs at a time. */
export const jobAtom = atom<(Job & { controller: AbortController }) | undefined>(undefined);

export const statusAtom = atom((get) => get(jobAtom)?.status);

export const isBusyAtom = atom((get) => get(jobAtom) !== undefined);

export function stop(app: App): void {
  app.get(jobAtom)?.controller.abort();
}

export function showStatus(app: App, status: string): void {
  app.set(jobAtom, (job) => job && { ...job, status });
}

/** Does a long piece of work, with a status, Stop, and any error shown. Opening another workspace stops it. */
export async function runJob(
  app: App,
  job: Job,
  work: (signal: AbortSignal) => Promise<void>,
): Promise<void> {
  if (app.get(isBusyAtom)) return;
  const controller = new AbortController();
  const openCount = app.get(openCountAtom);
  const whyStopAtom = atom((get) => job.whyStop?.(get) ?? false);
  const watches = [openCountAtom, whyStopAtom].map((state) =>
    app.watch<unknown>(state, () => controller.abort()),
  );
  clearMessages(app);
  app.set(jobAtom, { ...job, controller });
  try {
    await work(controller.signal);
  } catch (error) {
    const why = app.get(whyStopAtom);
    if (!controller.signal.aborted) showError(app, error);
    else if (app.get(openCountAtom) === openCount)
      notify(app, why ? `Stopped, since ${why}.` : "Stopped. What was finished is kept.");
  } finally {
    for (const end of watches) end();
    app.set(jobAtom, undefined);
  }
}
