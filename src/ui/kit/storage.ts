function reach(name: "localStorage" | "sessionStorage"): Storage | undefined {
  try {
    return window[name] ?? undefined;
  } catch {
    return undefined;
  }
}

/** Undefined where the browser blocks it, as in some embedded frames. */
export const lastingStorage = reach("localStorage");
export const tabStorage = reach("sessionStorage");

/** For preferences, which are not worth an error if they cannot be kept. */
export function remember(storage: Storage | undefined, key: string, value: string | undefined): void {
  try {
    if (value === undefined) storage?.removeItem(key);
    else storage?.setItem(key, value);
  } catch {}
}

export function recall(storage: Storage | undefined, key: string): string | undefined {
  try {
    return storage?.getItem(key) ?? undefined;
  } catch {
    return undefined;
  }
}

export function recallObject(storage: Storage | undefined, key: string): object {
  try {
    return { ...JSON.parse(recall(storage, key) ?? "{}") };
  } catch {
    return {};
  }
}
