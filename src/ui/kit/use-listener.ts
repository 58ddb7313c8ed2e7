import { useEffect } from "react";
import { type App, useApp } from "./app";

/** Listens on the window while a component is shown. With `capture`, it hears before any control does. */
export function useListener<Type extends keyof WindowEventMap>(
  type: Type,
  listener: (app: App, event: WindowEventMap[Type]) => void,
  capture = false,
): void {
  const app = useApp();
  useEffect(() => {
    const shown = new AbortController();
    addEventListener(type, (event) => listener(app, event), { capture, signal: shown.signal });
    return () => shown.abort();
  }, [type, listener, capture]);
}
