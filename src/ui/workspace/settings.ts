import { atom } from "jotai/vanilla";
import { z } from "zod/mini";
import { readItem, readObject, writeItem } from "../../base/storage";
import type { Endpoint } from "../../llm/llm";
import { DEFAULT_CAPS } from "../../llm/meter";
import { PROVIDER_NAMES, PROVIDERS, type ProviderName } from "../../llm/providers";
import { GENERATORS } from "../../paths/generate/job";
import { DEFAULT_STRATEGY, STRATEGIES } from "../../paths/prompting/strategies";
import { DEFAULT_BUDGET_SECONDS, type SearchLimits } from "../../paths/solver/effort";
import type { App } from "../kit/app";
import { atomPerApp } from "../kit/atoms";
import { isDarkAtom } from "../kit/theme";

const KEY = "pathwise:settings";
const REMEMBERED_KEY = "pathwise:api-key";

const count = z.int().check(z.positive());

const storedSchema = z.object({
  theme: z.catch(z.enum(["system", "light", "dark"]), "system"),
  generator: z.catch(z.enum(GENERATORS), "solver"),
  budget: z.catch(z.number().check(z.positive()), DEFAULT_BUDGET_SECONDS),
  effort: z.catch(z.number().check(z.positive()), 1),
  pathsOnly: z.catch(z.boolean(), false),
  /** Where links should point, when this page is not where others can reach it. */
  site: z.catch(z.string(), ""),
  /** In the place of PyPI. */
  packageIndex: z.catch(z.string(), ""),
  provider: z.catch(z.enum(PROVIDER_NAMES), "openai-compatible"),
  baseUrl: z.catch(z.string(), ""),
  model: z.catch(z.string(), ""),
  strategy: z.catch(z.enum(STRATEGIES), DEFAULT_STRATEGY),
  /** Caps on one generation or one experiment. */
  maxRequests: z.catch(count, DEFAULT_CAPS.requests),
  maxTokens: z.catch(count, DEFAULT_CAPS.tokens),
  /** Without it, what is usual for the provider. */
  replyTokens: z.catch(z.optional(count), undefined),
});

/** They belong to this browser, and no link or file can set them. */
export interface Settings extends z.infer<typeof storedSchema> {
  /** Kept in memory only, unless the user asks. */
  key: string;
  remembersKey: boolean;
}

function originOf(url: string): string {
  return URL.canParse(url) ? new URL(url).origin : "";
}

/** It is stored after its origin, since another tab may have changed the base URL meanwhile. */
function rememberedKey(app: App, baseUrl: string): string {
  const prefix = `${originOf(baseUrl)} `;
  const text = readItem(app.storage.local, REMEMBERED_KEY);
  return text?.startsWith(prefix) ? text.slice(prefix.length) : "";
}

export const settingsAtom = atomPerApp<Settings>((app) => {
  const settings = storedSchema.parse(readObject(app.storage.local, KEY));
  const key = rememberedKey(app, settings.baseUrl);
  return { ...settings, key, remembersKey: key !== "" };
});

/** More effort gets more time, or it would only be cut short. */
export function searchLimits(app: App): SearchLimits {
  const { budget, effort } = app.get(settingsAtom);
  return { seconds: budget * effort, effort, seed: 0 };
}

export const settingsOpenAtom = atom(false);

/** Only what has changed is written, so that what another tab or a newer release has set stays. */
function store(app: App, settings: Settings, before: Settings): void {
  const differs = (name: string): boolean => Reflect.get(settings, name) !== Reflect.get(before, name);
  // A model means nothing without its server.
  const endpoint = ["provider", "baseUrl", "model"];
  const names = [
    ...Object.keys(storedSchema.shape).filter(differs),
    ...(endpoint.some(differs) ? endpoint : []),
  ];
  const changes = Object.fromEntries(names.map((name) => [name, Reflect.get(settings, name)]));
  writeItem(app.storage.local, KEY, JSON.stringify({ ...readObject(app.storage.local, KEY), ...changes }));
}

export function startSettings(app: App): void {
  app.watch(settingsAtom, (settings, before) => {
    store(app, settings, before);
    const { key, remembersKey, baseUrl } = settings;
    if (remembersKey !== before.remembersKey || (remembersKey && key !== before.key))
      writeItem(
        app.storage.local,
        REMEMBERED_KEY,
        remembersKey && key ? `${originOf(baseUrl)} ${key}` : undefined,
      );
  });
}

export function startTheme(app: App): void {
  const prefersDark = matchMedia("(prefers-color-scheme: dark)");
  const apply = (): void => {
    const { theme } = app.get(settingsAtom);
    const isDark = theme === "dark" || (theme === "system" && prefersDark.matches);
    document.documentElement.dataset.theme = isDark ? "dark" : "light";
    app.set(isDarkAtom, isDark);
  };
  apply();
  app.watch(settingsAtom, apply);
  prefersDark.addEventListener("change", apply, { signal: app.closed });
}

/** A key goes only to the server that it was entered for, so another server starts without one. */
export function setBaseUrl(app: App, baseUrl: string): void {
  app.update(settingsAtom, (old) => ({
    baseUrl,
    key: originOf(old.baseUrl) === originOf(baseUrl) ? old.key : "",
  }));
}

export function setProvider(app: App, provider: ProviderName): void {
  app.update(settingsAtom, { provider, baseUrl: PROVIDERS[provider].baseUrl, model: "", key: "" });
}

export function endpointOf({ provider, baseUrl, model, key }: Settings): Endpoint {
  return { provider, baseUrl: baseUrl.trim(), model: model.trim(), key: key.trim() };
}
