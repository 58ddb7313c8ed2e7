import { z } from "zod/mini";
import { create } from "zustand";
import { DEFAULT_BUDGET_SECONDS, GENERATORS } from "../../generate/generate";
import { lastingStorage, remember } from "./storage";

const KEY = "pathwise:settings";

const storedSchema = z.object({
  theme: z.catch(z.enum(["system", "light", "dark"]), "system"),
  generator: z.catch(z.enum(GENERATORS), "solver"),
  budget: z.catch(z.number().check(z.positive()), DEFAULT_BUDGET_SECONDS),
  /** Where links should point, when this page is not where others can reach it. */
  site: z.catch(z.string(), ""),
  baseUrl: z.catch(z.string(), ""),
  model: z.catch(z.string(), ""),
});

/** They belong to this browser, and no link or file can set them. */
export interface Settings extends z.infer<typeof storedSchema> {
  /** Kept in memory only. */
  key: string;
}

function stored(): z.infer<typeof storedSchema> {
  try {
    return storedSchema.parse(JSON.parse(lastingStorage?.getItem(KEY) ?? "{}"));
  } catch {
    return storedSchema.parse({});
  }
}

export const useSettings = create<Settings>(() => ({ ...stored(), key: "" }));

// Parsing drops the key, which the schema does not have.
useSettings.subscribe((settings) =>
  remember(lastingStorage, KEY, JSON.stringify(storedSchema.parse(settings))),
);

/** A key goes only to the server that it was entered for, so another server starts without one. */
export function setBaseUrl(baseUrl: string): void {
  const originOf = (url: string): string => (URL.canParse(url) ? new URL(url).origin : "");
  useSettings.setState((old) => ({
    baseUrl,
    key: originOf(old.baseUrl) === originOf(baseUrl) ? old.key : "",
  }));
}
