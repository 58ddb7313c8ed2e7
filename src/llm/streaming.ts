import { cutPromptFault, diagnose } from "./faults";
import type { AskOptions, Endpoint, Llm, LlmError } from "./llm";
import { adapted, usualQuirks } from "./quirks";
import { streamOnce } from "./request";
import { Refusal } from "./transport";

/** The seconds to wait before each further try, where the provider names no time. */
const PAUSES = { rate: [5, 10, 20, 30, 30], busy: [1, 2, 4] };
const LONGEST_PAUSE = 180;
/** How often a server that has sent nothing yet is said to be waited for. */
const SILENCE_SECONDS = 15;

function pauseFor({ kind, seconds }: LlmError, tries: number): number | undefined {
  const usual = kind === "rate" || kind === "busy" ? PAUSES[kind][tries] : undefined;
  const pause = usual && (seconds ?? usual);
  return pause !== undefined && pause <= LONGEST_PAUSE ? pause : undefined;
}

async function countDown(seconds: number, why: string, { signal, onWait }: AskOptions): Promise<void> {
  const end = performance.now() + seconds * 1000;
  for (let left = seconds * 1000; left > 0; left = end - performance.now()) {
    onWait?.(`${why}: trying again in ${Math.ceil(left / 1000)} s`);
    await new Promise((resolve) => setTimeout(resolve, Math.min(left, 200)));
    signal?.throwIfAborted();
  }
}

/** Says how long the work has gone on, until the reply begins. */
async function whileWaiting<T>(options: AskOptions, work: (options: AskOptions) => Promise<T>): Promise<T> {
  let seconds = 0;
  const timer = setInterval(() => {
    seconds += SILENCE_SECONDS;
    options.onWait?.(`Waiting for the LLM, which has sent nothing for ${seconds} s`);
  }, SILENCE_SECONDS * 1000);
  const onProgress: AskOptions["onProgress"] = (soFar) => {
    clearInterval(timer);
    options.onProgress?.(soFar);
  };
  return work({ ...options, onProgress }).finally(() => clearInterval(timer));
}

/** Asks until there is a reply or a fault that will not pass. `onNote` hears once of a wish that the model cannot meet. */
export function streamingLlm(endpoint: Endpoint, onNote?: (note: string) => void): Llm {
  let quirks = usualQuirks(endpoint);
  const usualField = quirks.limitField;
  let isTemperatureInDoubt = endpoint.temperature !== undefined;
  return {
    async complete(prompt, options) {
      for (let tries = 0; ; ) {
        const limit = options.maxTokens && Math.min(options.maxTokens, quirks.mostTokens);
        const outcome = await whileWaiting({ ...options, maxTokens: limit }, (each) =>
          streamOnce(endpoint, quirks, prompt, each),
        ).catch((failure: unknown) => ({ failure }));
        if ("reply" in outcome) {
          if (isTemperatureInDoubt && !outcome.keptTemperature)
            onNote?.(
              `${endpoint.model} does not take a temperature of ${endpoint.temperature}, so it chose its own.`,
            );
          isTemperatureInDoubt = false;
          const cut = cutPromptFault(prompt, outcome.reply, endpoint);
          if (cut) throw cut;
          return outcome.reply;
        }
        options.signal?.throwIfAborted();
        const { failure } = outcome;
        const hasRenamed = quirks.limitField !== usualField;
        const learned =
          failure instanceof Refusal && adapted(quirks, failure, endpoint, { limit, hasRenamed });
        if (learned) {
          quirks = learned;
          continue;
        }
        const fault = await diagnose(failure, endpoint, options.signal);
        const pause = pauseFor(fault, tries++);
        if (pause === undefined) throw fault;
        const why = fault.kind === "rate" ? "Waiting for the rate limit" : "The server is loading or busy";
        await countDown(pause, why, options);
      }
    },
  };
}
