import { create } from "zustand";
import { connectLlm } from "../../llm/connect";
import { endpointProblem, type Llm, type LlmError } from "../../llm/llm";
import { describeUsage, metered, type Usage, usualReplyTokens } from "../../llm/meter";
import { notify, showError } from "../kit/messages";
import { usePanes } from "../paths/state/panes";
import { endpointOf, useSettings } from "../workspace/settings";

/** What the latest generation or experiment has used. */
export const useUsage = create<{ usage: Usage | undefined }>(() => ({ usage: undefined }));

export function openSettings(): void {
  usePanes.setState({ settingsOpen: true });
}

/** If it is not, says what is missing and opens Settings. */
export function isLlmReady(
  withoutKey = "With no key, use the built-in solver, or carry prompts to any chat from the Prompt tab.",
): boolean {
  const endpoint = endpointOf(useSettings.getState());
  const problem = endpoint.baseUrl ? endpointProblem(endpoint) : "An LLM needs a provider and a model.";
  if (!problem) return true;
  showError(`${problem} See Settings. ${withoutKey}`);
  openSettings();
  return false;
}

/** The LLM in Settings, under its caps, for one piece of work. */
export async function openLlm(): Promise<Llm> {
  const settings = useSettings.getState();
  const { maxRequests, maxTokens, replyTokens = usualReplyTokens(settings.provider) } = settings;
  const llm = await connectLlm(endpointOf(settings));
  useUsage.setState({ usage: undefined });
  return metered(llm, { requests: maxRequests, tokens: maxTokens, replyTokens }, (usage) =>
    useUsage.setState({ usage }),
  );
}

export function announceUsage(): void {
  const { usage } = useUsage.getState();
  const show = (): void => usePanes.setState({ tab: "prompt" });
  if (usage && usePanes.getState().tab !== "prompt")
    notify(`The LLM took ${describeUsage(usage)}.`, { label: "Read its prompts and replies", run: show });
}

/** Reaching a cap is no error. */
export function showFault(fault: LlmError): void {
  if (fault.kind === "cap") notify(fault.message, { label: "Open Settings", run: openSettings });
  else showError(fault);
}
