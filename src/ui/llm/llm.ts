import { atom } from "jotai/vanilla";
import { connectLlm } from "../../llm/connect";
import { endpointProblem, type Llm, type LlmError } from "../../llm/llm";
import { metered, replyCaps, type Usage } from "../../llm/meter";
import type { App } from "../kit/app";
import { notify, showError } from "../kit/messages";
import { endpointOf, settingsAtom, settingsOpenAtom } from "../workspace/settings";

/** What the latest generation or experiment has used. */
export const usageAtom = atom<Usage | undefined>(undefined);

export function openSettings(app: App): void {
  app.set(settingsOpenAtom, true);
}

/** Whether Settings has all that an LLM needs. If not, this says what is missing and opens Settings. */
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
  const { maxRequests, maxTokens, replyTokens, provider } = settings;
  const llm = await connectLlm(endpointOf(settings));
  app.set(usageAtom, undefined);
  return metered(
    llm,
    { requests: maxRequests, tokens: maxTokens, ...replyCaps(provider, replyTokens) },
    (usage) => app.set(usageAtom, usage),
  );
}

/** Reaching one of the user's own caps is shown as a notice, and any other failure as an error. */
export function showFault(app: App, fault: LlmError): void {
  if (fault.kind === "cap")
    notify(app, fault.message, { label: "Open Settings", run: () => openSettings(app) });
  else showError(app, fault);
}
