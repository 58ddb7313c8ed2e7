import { create } from "zustand";

export interface Notice {
  text: string;
  action?: { label: string; run: () => void };
}

interface Messages {
  error: string | undefined;
  notices: Notice[];
}

export const useMessages = create<Messages>(() => ({ error: undefined, notices: [] }));

export function showError(error: unknown): void {
  useMessages.setState({ error: error instanceof Error ? error.message : String(error) });
}

export function notify(text: string, action?: Notice["action"]): void {
  useMessages.setState(({ notices }) => ({
    notices: [...notices.filter((each) => each.text !== text).slice(-2), { text, action }],
  }));
}

export function dismiss(notice: Notice): void {
  useMessages.setState(({ notices }) => ({ notices: notices.filter((each) => each !== notice) }));
}

export function clearMessages(): void {
  useMessages.setState({ error: undefined, notices: [] });
}
