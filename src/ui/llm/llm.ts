import { atom } from "jotai/vanilla";
import { connectLlm } from "../../llm/connect";
import { endpointProblem, type Llm, type LlmError } from "../../llm/llm";
import { describeUsage, metered, type Usage, usualReplyTokens } from "../../llm/meter";
import type { App } from "../kit/app";
import { notify, showError } from "../kit/messages";
import { panesAtom } from "../paths/state/panes";
import { endpointOf, settingsAtom } from "../workspace/settings";

/** What the latest generation or experiment has used. */
export const usageAtom = atom<{ usage: Usage | undefined }>({ usage: undefined });

export function openSettings(app: App): void {
  app.update(panesAtom, { settingsOpen: true });
}

/** If it is not, says what is missing and opens Settings. */
export function isLlmReady(
  app: App,
  withoutKey = "With no key, use the built-in solver, or carry prompts to any chat from the Prompt tab.",
): boolean {
  const endpoint = endpointOf(app.get(settingsAtom));
  const problem = endpoint.baseUrl ? endpointProblem(endpoint) : "An LLM needs a provider and a model.";
  if (!problem) return true;
  showError(app, `${problem} See Settings. ${withoutKey}`);
  openSettings(app);
  return false;
}

/** The LLM in Settings, under its caps, for one piece of work. */
export async function openLlm(app: App): Promise<Llm> {
  const settings = app.get(settingsAtom);
  const { maxRequests, maxTokens, replyTokens = usualReplyTokens(settings.provider) } = settings;
  const llm = await connectLlm(endpointOf(settings));
  app.update(usageAtom, { usage: undefined });
  return metered(llm, { requests: maxRequests, tokens: maxTokens, replyTokens }, (usage) =>
    app.update(usageAtom, { usage }),
  );
}

export function announceUsage(app: App): void {
  const { usage } = app.get(usageAtom);
  const show = (): void => app.update(panesAtom, { tab: "prompt" });
  if (usage && app.get(panesAtom).tab !== "prompt")
    notify(app, `The LLM took ${describeUsage(usage)}.`, {
      label: "Read its prompts and replies",
      run: show,
    });
}

/** Reaching a cap is no error. */
export function showFault(app: App, fault: LlmError): void {
  if (fault.kind === "cap")
    notify(app, fault.message, { label: "Open Settings", run: () => openSettings(app) });
  else showError(app, fault);
}
