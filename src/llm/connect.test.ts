import type { RequestListener } from "node:http";
import { text } from "node:stream/consumers";
import { expect, it, onTestFinished } from "vitest";
import { type Step, startLlm } from "../../e2e/support/llm";
import { FATAL } from "../../e2e/support/llm-faults";
import { FORMATS, TOKENS } from "../../e2e/support/llm-formats";
import { startServer } from "../../e2e/support/servers";
import { connectLlm, listModels } from "./connect";
import { secondsToWait } from "./faults";
import type { Endpoint, Reply } from "./llm";
import { metered, type Usage } from "./meter";
import { findProvider, PROVIDER_NAMES, PROVIDERS, type ProviderName } from "./providers";
import { noStoreFields, Refusal } from "./transport";

const KEY = "made-up";

async function scripted(provider: ProviderName, steps: Step[]) {
  const server = await startLlm(KEY, steps, provider);
  onTestFinished(server.close);
  return { server, endpoint: { provider, baseUrl: server.url, model: "scripted", key: KEY } };
}

async function complete(endpoint: Endpoint): Promise<Reply> {
  return (await connectLlm(endpoint)).complete("Hello", { maxTokens: 99 });
}

async function ask(listener: RequestListener, path = "/v1"): Promise<Reply> {
  const server = await startServer(listener);
  onTestFinished(server.close);
  return complete({ provider: "openai-compatible", baseUrl: server.url + path, model: "scripted", key: KEY });
}

function answering(body: (url?: string) => object): RequestListener {
  return ({ url }, response) =>
    response.writeHead(200, { "content-type": "application/json" }).end(JSON.stringify(body(url)));
}

it.each(PROVIDER_NAMES)(
  "speaks to %s: models, a reply, its reasoning, its tokens, a wrong key",
  async (provider) => {
    const said = {
      text: "A reply that comes in several pieces: é✓",
      reasoning: provider === "openai" ? "" : "Let me think.",
      isCut: true,
    };
    const { server, endpoint } = await scripted(provider, [said]);
    expect(await listModels(endpoint)).toEqual(["other", "scripted"]);
    expect(await complete(endpoint)).toEqual({ ...said, tokens: TOKENS });
    expect(server.requests).toMatchObject([{ model: "scripted", prompt: "Hello" }]);
    const refused = complete({ ...endpoint, key: "a-wrong-key" });
    await expect(refused).rejects.toThrow(/Check the API key/);
    await expect(refused).rejects.not.toThrow("a-wrong-key");
  },
);

it.each<[ProviderName, object]>([
  ["openai", { store: false }],
  ["gemini", { store: false }],
  ["openrouter", { provider: { data_collection: "deny" } }],
  ["anthropic", {}],
  ["openai-compatible", {}],
])("asks %s not to store the prompt, with %j", async (name, fields) => {
  const { server, endpoint } = await scripted(name, ["Hi"]);
  await complete(endpoint);
  const { store, provider } = server.requests[0]?.body ?? {};
  expect({ store, provider }).toEqual(fields);
});

it("knows a service that stores prompts by its address alone", () => {
  const { baseUrl } = PROVIDERS.openai;
  expect(noStoreFields({ provider: "openai-compatible", baseUrl, model: "", key: "" })).toEqual({
    store: false,
  });
});

it("says why OpenRouter has no provider for a model", async () => {
  const body = { error: { code: 404, message: "No endpoints found matching your data policy" } };
  const { endpoint } = await scripted("openrouter", [{ status: 404, body }]);
  await expect(complete(endpoint)).rejects.toThrow("does not store prompts");
});

it.each(FATAL)(
  "%s: names the remedy for fault %#, and does not ask again",
  async (provider, step, remedy) => {
    const { server, endpoint } = await scripted(provider, [step]);
    await expect(complete(endpoint)).rejects.toThrow(remedy);
    expect(server.requests).toHaveLength(1);
  },
);

it("gives up on a rate limit that does not lift", async () => {
  const limited = { status: 429, body: "", headers: { "retry-after": "0" } };
  const { server, endpoint } = await scripted("openrouter", Array(20).fill(limited));
  await expect(complete(endpoint)).rejects.toThrow("rate limit has not lifted");
  expect(server.requests).toHaveLength(6);
});

it("stops while it waits", async () => {
  const { endpoint } = await scripted("openai", [
    { status: 429, body: "", headers: { "retry-after": "170" } },
  ]);
  const stop = new AbortController();
  const options = {
    maxTokens: 9,
    signal: stop.signal,
    onWait: (status: string) => stop.abort(new Error(status)),
  };
  await expect((await connectLlm(endpoint)).complete("Hello", options)).rejects.toThrow(
    "trying again in 170 s",
  );
});

it.each([
  [{ "retry-after-ms": "1500", "retry-after": "2" }, "", 1.5],
  [{ "retry-after": new Date(0).toUTCString() }, "", 0],
  [{}, "Please try again in 1m12.5s.", 72.5],
  [{}, "Please retry in 41.2s.", 41.2],
  [{}, '{"metadata":{"headers":{"X-RateLimit-Reset":"1000000000000"}}}', 0],
  [{}, "Slow down.", undefined],
])("reads how long to wait from %o %s", (headers, body, seconds) => {
  expect(secondsToWait(new Refusal(429, body, new Headers(headers)))).toBe(seconds);
});

it("says how to start a server that is down", async () => {
  const { server, endpoint } = await scripted("ollama", []);
  server.close();
  await expect(complete(endpoint)).rejects.toThrow(/cannot be reached.*ollama serve/);
});

it.each(["anthropic", "gemini", "openai"] as const)(
  "adds the usual path to a bare host for %s",
  async (provider) => {
    const { endpoint } = await scripted(provider, ["Hi"]);
    expect((await complete({ ...endpoint, baseUrl: new URL(endpoint.baseUrl).origin })).text).toBe("Hi");
  },
);

it.each(["/v1", "/v1/", "/v1/chat/completions"])(
  "reads a reply that comes in one piece, given the base %s",
  async (path) => {
    const echo = answering((url) => ({ choices: [{ message: { role: "assistant", content: url } }] }));
    expect(await ask(echo, path)).toMatchObject({
      text: "/v1/chat/completions",
      tokens: { isEstimate: true },
    });
  },
);

it("keeps the query of the base URL", async () => {
  const echo = answering((url) => ({ choices: [{ message: { content: url } }] }));
  expect((await ask(echo, "/v1?api-version=1")).text).toBe("/v1/chat/completions?api-version=1");
});

it("reports an error that comes with status 200", async () => {
  await expect(ask(answering(() => ({ error: { message: "Out of credit" } })))).rejects.toThrow(
    "Out of credit",
  );
});

it("gets on with a server that refuses stream_options and gives no reason for ending", async () => {
  const strict: RequestListener = async (request, response) => {
    if ((await text(request)).includes("stream_options"))
      return response.writeHead(422).end('{"detail":"Extra input: stream_options"}');
    const events = FORMATS.ollama.events({ text: "Hi" }, {});
    response.writeHead(200, { "content-type": "text/event-stream" }).end(events.toSpliced(-2, 1).join(""));
  };
  expect((await ask(strict)).text).toBe("Hi");
});

it("takes a web page for a wrong address", async () => {
  const page: RequestListener = (_, response) =>
    response.writeHead(200, { "content-type": "text/html" }).end("<p>Welcome");
  await expect(ask(page)).rejects.toThrow(/web page.*Check the base URL/);
});

it("follows no redirect, which could carry the key away", async () => {
  const asked = new Set<string | undefined>();
  const redirecting: RequestListener = ({ url }, response) => {
    asked.add(url);
    response.writeHead(307, { location: "/elsewhere" }).end();
  };
  await expect(ask(redirecting)).rejects.toThrow("redirect");
  expect([...asked]).toEqual(["/v1/chat/completions"]);
});

it("counts what is used, shortens the last reply to fit the cap, and then asks no more", async () => {
  const { server, endpoint } = await scripted("llama.cpp", []);
  let used: Usage | undefined;
  const llm = metered(await connectLlm(endpoint), { tokens: 320, replyTokens: 200 }, (usage) => {
    used = usage;
  });
  await llm.complete("Hello", {});
  await llm.complete("Hello", {});
  await expect(llm.complete("Hello", {})).rejects.toThrow("cap of 320 tokens");
  expect(server.requests.map(({ body }) => body.max_tokens)).toEqual([200, 168]);
  expect(used).toEqual({ requests: 2, input: 240, output: 60 });
});

it("knows a provider however it is spelt", () => {
  expect(["LMStudio", "llama-cpp", "google", "constructor"].map(findProvider)).toEqual([
    "lm-studio",
    "llama.cpp",
    "gemini",
    undefined,
  ]);
});
