import { type Command, InvalidArgumentError } from "commander";
import { describeError, UserError } from "../base/errors";
import { connectLlm, listModels } from "../llm/connect";
import type { Endpoint, Llm } from "../llm/llm";
import { DEFAULT_CAPS, metered, NO_USAGE, replyCaps, type Usage } from "../llm/meter";
import { findProvider, PROVIDER_NAMES, PROVIDERS, type ProviderName } from "../llm/providers";
import { DEFAULT_REPAIRS } from "../llm/repair-loop";
import { numberWhere } from "./flags";

const MODELS_NAMED = 40;

export interface LlmFlags {
  provider?: ProviderName;
  baseUrl?: string;
  model?: string;
  maxRequests?: number;
  maxTokens?: number;
  replyTokens?: number;
  temperature?: number;
}

function providerNamed(text: string): ProviderName {
  const provider = findProvider(text);
  if (!provider) throw new InvalidArgumentError(`It must be one of ${PROVIDER_NAMES.join(", ")}.`);
  return provider;
}

export function addLlmOptions(command: Command): Command {
  const count = numberWhere((value) => Number.isSafeInteger(value) && value > 0, "a positive whole number");
  return command
    .option(
      "--provider <name>",
      `${PROVIDER_NAMES.join(", ")}; the key is read from PATHWISE_API_KEY`,
      providerNamed,
    )
    .option(
      "--base-url <url>",
      "the provider's address, if not its usual one; alone, an OpenAI-compatible server",
    )
    .option("--model <name>", "the model; not needed where the server has only one")
    .option("--max-requests <n>", "stop asking after this many requests", count, DEFAULT_CAPS.requests)
    .option("--max-tokens <n>", "stop asking before this many tokens are used", count, DEFAULT_CAPS.tokens)
    .option("--reply-tokens <n>", "the most tokens in one reply", count)
    .option(
      "--temperature <t>",
      "how freely it samples; without this, the provider chooses",
      numberWhere((value) => value >= 0 && value <= 2, "from 0 to 2"),
    );
}

export function addRepairsOption(command: Command): Command {
  const count = numberWhere((n) => Number.isInteger(n) && n >= 0 && n <= 10, "from 0 to 10");
  return command.option(
    "--repairs <n>",
    "how many times a refusal goes back to the LLM",
    count,
    DEFAULT_REPAIRS,
  );
}

async function onlyModel(endpoint: Endpoint): Promise<string> {
  const names = await listModels(endpoint).catch((error: unknown) => {
    throw new UserError(
      `Name the model with --model. The server's own list could not be had: ${describeError(error)}`,
    );
  });
  if (names.length === 1 && names[0]) return names[0];
  const listed = names.slice(0, MODELS_NAMED).join(", ") + (names.length > MODELS_NAMED ? ", ..." : "");
  throw new UserError(`Name the model with --model. The server has: ${listed || "none"}`);
}

/** The LLM that the flags name, under their caps. */
export async function openLlm(flags: LlmFlags): Promise<{ model: Llm; name: string; usage: () => Usage }> {
  const { provider = "openai-compatible", baseUrl = PROVIDERS[provider].baseUrl } = flags;
  const key = process.env.PATHWISE_API_KEY?.trim() ?? "";
  if (!baseUrl)
    throw new UserError(
      "An LLM needs --provider or --base-url, with --model, and any key in PATHWISE_API_KEY.",
    );
  if (!key && !flags.baseUrl && PROVIDERS[provider].isHosted)
    throw new UserError(`${PROVIDERS[provider].title} needs a key. Put it in PATHWISE_API_KEY.`);
  const address = { provider, baseUrl, key, model: "" };
  const name = flags.model ?? (await onlyModel(address));
  const caps = {
    requests: flags.maxRequests,
    tokens: flags.maxTokens,
    ...replyCaps(provider, flags.replyTokens),
  };
  let usage = NO_USAGE;
  const model = metered(
    await connectLlm({ ...address, model: name, temperature: flags.temperature }, console.error),
    caps,
    (latest) => {
      usage = latest;
    },
  );
  return { model, name, usage: () => usage };
}
