import { atom } from "jotai/vanilla";
import { describeError } from "../../base/errors";
import type { App } from "./app";

export interface Notice {
  text: string;
  action?: { label: string; run: () => void };
}

interface Messages {
  error: string | undefined;
  notices: Notice[];
}

export const messagesAtom = atom<Messages>({ error: undefined, notices: [] });

export function showError(app: App, error: unknown): void {
  app.update(messagesAtom, { error: describeError(error) });
}

export function notify(app: App, text: string, action?: Notice["action"]): void {
  app.update(messagesAtom, ({ notices }) => ({
    notices: [...notices.filter((each) => each.text !== text).slice(-2), { text, action }],
  }));
}

export function dismiss(app: App, notice: Notice): void {
  app.update(messagesAtom, ({ notices }) => ({ notices: notices.filter((each) => each !== notice) }));
}

export function clearMessages(app: App): void {
  app.update(messagesAtom, { error: undefined, notices: [] });
}
