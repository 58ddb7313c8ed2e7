// What each provider really does, beyond its wire format. Every server is on loopback.

import type { IncomingMessage } from "node:http";
import { connect } from "node:net";
import { json } from "node:stream/consumers";
import { afterEach, describe, expect, it, onTestFinished, vi } from "vitest";
import { type Step, startLlm } from "../../e2e/support/llm";
import { type Body, FORMATS } from "../../e2e/support/llm-formats";
import { startServer } from "../../e2e/support/servers";
import { analysisOf, parse, projectOf, sandbox } from "../../test/core";
import { generateTests } from "../paths/generate/generate";
import { inMemoryTestsFile } from "../paths/run/context";
import { connectLlm, listModels } from "./connect";
import type { Endpoint } from "./llm";
import { metered, replyCaps } from "./meter";
import type { ProviderName } from "./providers";

const FEE = `def fee(days):
    if days <= 0:
        return 0
    if days == 1:
        return 1
    return RATE * days
`;
const testOf = (days: number, fee: number) =>
  `\`\`\`python\ndef test_it():\n    assert fee(${days}) == ${fee}\n\`\`\``;
const TESTS = [testOf(0, 0), testOf(1, 1), testOf(3, 6)];

const data = (value: object) => `data: ${JSON.stringify(value)}\n\n`;
const chat = (text: string, input = 120) => [
  data({ choices: [{ index: 0, delta: { content: text }, finish_reason: "stop" }] }),
  data({ choices: [], usage: { prompt_tokens: input, completion_tokens: 9 } }),
  "data: [DONE]\n\n",
];

/** Answers with events, or else refuses with a message. */
async function serving(
  provider: ProviderName,
  answer: (body: Body, request: IncomingMessage) => string[] | string | Promise<string[]>,
  path = "/v1",
) {
  const bodies: Body[] = [];
  const { url, close } = await startServer(async (request, response) => {
    const body = request.method === "GET" ? {} : await json(request);
    bodies.push(body);
    const said = await answer(body, request);
    if (typeof said === "string") response.writeHead(400).end(JSON.stringify({ error: { message: said } }));
    else response.writeHead(200, { "content-type": "text/event-stream" }).end(said.join(""));
  });
  onTestFinished(close);
  return { bodies, endpoint: { provider, baseUrl: url + path, model: "scripted", key: "made-up" } };
}

async function scripted(provider: ProviderName, steps: Step[]) {
  const { url, close, requests } = await startLlm("made-up", steps, provider);
  onTestFinished(close);
  return { requests, endpoint: { provider, baseUrl: url, model: "scripted", key: "made-up" } };
}

async function complete(endpoint: Endpoint, onNote?: (note: string) => void) {
  return (await connectLlm(endpoint, onNote)).complete("Hello", { maxTokens: 8192 });
}

async function generate(
  endpoint: Endpoint,
  { source = `RATE = 2\n${FEE}`, replyTokens = undefined, strategy = "repair" } = {},
) {
  const analysis = analysisOf(source, "fee");
  const notes: string[] = [];
  const model = metered(await connectLlm(endpoint), replyCaps(endpoint.provider, replyTokens), () => {});
  const { run, fault } = await generateTests({
    ...{
      sandbox,
      parse,
      project: projectOf({ "fees.py": source }),
      module: analysis.module,
      analyses: [analysis],
    },
    ...{
      tests: inMemoryTestsFile("test_fees.py", ""),
      llm: { model, strategy },
      useSolver: false,
      seconds: 2,
      seed: 0,
    },
    onNote: (note) => notes.push(note),
  });
  return {
    fault,
    notes: notes.join("\n"),
    passed: run.tests.filter(({ outcome }) => outcome === "passed").length,
  };
}

afterEach(() => {
  vi.unstubAllGlobals();
  vi.unstubAllEnvs();
  vi.useRealTimers();
});

describe("Ollama drops the start of a long prompt", () => {
  const lines = (count: number, margin = "") =>
    Array.from({ length: count }, (_, at) => `${margin}price_${at} = ${at} * 31 + 7\n`).join("");
  const ollama = (kept: number) =>
    serving("ollama", ({ messages: [{ content }] }) => {
      const tokens = Math.ceil(content.length / 3.5);
      const path = Number(content.match(/last test, test_fee_path_(\d)/)[1]);
      return tokens > 4096 ? chat("What code?", kept) : chat(TESTS[path - 1], tokens);
    });

  it.each([4096, 2050])("to %i tokens: the context is fitted, once, and the function kept", async (kept) => {
    const { endpoint, bodies } = await ollama(kept);
    const { passed, notes } = await generate(endpoint, { source: `RATE = 2\n${lines(700)}${FEE}` });
    expect([passed, bodies.length]).toEqual([3, 4]);
    expect(notes).toContain("went again with less of its context");
    for (const { messages } of bodies) expect(messages[0].content).toContain(FEE.trim());
    expect(bodies[1].messages[0].content).toContain("RATE = 2");
  });

  it("and a function that cannot fit is refused with the remedy", async () => {
    const source = FEE.replace("\n", `\n${lines(900, "    ")}`);
    await expect(generate((await ollama(2050)).endpoint, { source })).rejects.toThrow(
      /cut the prompt: it read 2050 of about.*OLLAMA_CONTEXT_LENGTH/,
    );
  });
});

describe.each(["ollama", "openai", "gemini"] as const)("%s counts thinking against the limit", (provider) => {
  const thinking = { text: "", reasoning: provider === "openai" ? "" : "Let me think.", isCut: true };
  const limitOf = ({ body }) =>
    body.max_tokens ?? body.max_completion_tokens ?? body.generationConfig.maxOutputTokens;

  it("so the model is given room", async () => {
    const { endpoint, requests } = await scripted(provider, [thinking, ...TESTS]);
    expect((await generate(endpoint)).passed).toBe(3);
    expect(requests.map(limitOf).slice(1)).toEqual([32_000, 32_000, 32_000]);
  });

  it.each([undefined, 500])(
    "and four replies that are all thought end the work, with a limit of %s",
    async (replyTokens) => {
      const { endpoint, requests } = await scripted(provider, [TESTS[0], ...Array(9).fill(thinking)]);
      const { passed, fault } = await generate(endpoint, { replyTokens });
      expect([passed, requests.length, limitOf(requests[4])]).toEqual([1, 5, replyTokens ?? 32_000]);
      expect(fault).toMatchObject({
        kind: "useless",
        message: expect.stringMatching(/4 useless.*still thinking.*Raise/),
      });
    },
  );
});

it("llama.cpp is not waited for once it has written the test", async () => {
  const endless = TESTS.map((text, at) => ({
    text: `${text.replace("test_it", `test_fee_path_${at + 1}`)}\nHowever,`,
    ending: "hang",
  }));
  expect((await generate((await scripted("llama.cpp", endless)).endpoint)).passed).toBe(3);
});

it("work that gets nothing of use fails, even in one request", async () => {
  const { endpoint } = await scripted("llama.cpp", ["I cannot help with that."]);
  await expect(generate(endpoint, { strategy: "baseline" })).rejects.toThrow(/held no test.*I cannot help/);
});

describe("OpenAI", () => {
  const responses = [
    data({ type: "response.created", response: { id: "resp_1", created_at: 1, model: "scripted" } }),
    data({ type: "response.output_item.added", output_index: 0, item: { type: "message", id: "msg_1" } }),
    data({ type: "response.output_text.delta", item_id: "msg_1", delta: "Hi" }),
    data({ type: "response.output_item.done", output_index: 0, item: { type: "message", id: "msg_1" } }),
    data({ type: "response.completed", response: { usage: { input_tokens: 5, output_tokens: 2 } } }),
  ];

  it.each([
    ["openai", "This model is only supported in v1/responses and not in v1/chat/completions."],
    ["openai", "This is not a chat model and thus not supported in the v1/chat/completions endpoint."],
    ["openai-compatible", "The chatCompletion operation does not work with the specified model."],
  ])("is asked through the Responses API, and not to store, once %s says: %s", async (provider, refusal) => {
    const { endpoint, bodies } = await serving(provider, (_, { url }) =>
      url === "/v1/responses" ? responses : refusal,
    );
    const llm = await connectLlm(endpoint);
    await llm.complete("Hello", { maxTokens: 99 });
    expect(await llm.complete("Hello", { maxTokens: 99 })).toMatchObject({
      text: "Hi",
      tokens: { input: 5, output: 2 },
    });
    expect(bodies.slice(1)).toMatchObject(Array(2).fill({ store: false, max_output_tokens: 99 }));
  });

  it("has a reply that breaks off in the Responses API taken for broken", async () => {
    const { endpoint } = await serving("openai", (_, { url }) =>
      url === "/v1/responses" ? responses.slice(0, 3) : "Use v1/responses.",
    );
    await expect(complete(endpoint)).rejects.toThrow("broke off");
  });

  it.each([
    ["o3", 1],
    ["a-deployment", 1],
    ["gpt-4.1", 0],
  ])("says so if %s takes no temperature", async (model, count) => {
    const { endpoint, bodies } = await serving("openai", (body) =>
      "temperature" in body && model !== "gpt-4.1"
        ? "Unsupported parameter: 'temperature' is not supported with this model."
        : chat("Hi"),
    );
    const notes: string[] = [];
    await complete({ ...endpoint, model, temperature: 0.2 }, (note) => notes.push(note));
    expect(notes).toEqual(Array(count).fill(expect.stringContaining("does not take a temperature of 0.2")));
    expect(bodies.at(-1).temperature).toBe(count ? undefined : 0.2);
  });
});

describe.each(["openai", "openai-compatible"] as const)("Azure, as %s,", (provider) => {
  const PATH = "/openai/deployments/mine/chat/completions?api-version=2025-01-01";

  it("gets its version, its header and its name for the limit", async () => {
    const { endpoint, bodies } = await serving(
      provider,
      (_, { url, method, headers }) => {
        if (!url.endsWith("?api-version=2025-01-01") || headers["api-key"] !== "made-up")
          return "Resource not found";
        return method === "GET" ? [JSON.stringify(FORMATS.openai.models)] : chat(url);
      },
      PATH,
    );
    expect((await complete(endpoint)).text).toBe(PATH);
    expect([bodies[0].max_completion_tokens, bodies[0].max_tokens]).toEqual([8192, undefined]);
    expect(await listModels(endpoint)).toContain("scripted");
  });

  it("gets the older fields in an older version", async () => {
    const unknown = (body: Body) => ["max_completion_tokens", "store"].find((field) => field in body);
    const { endpoint, bodies } = await serving(
      provider,
      (body) => (unknown(body) ? `Unrecognized request argument supplied: ${unknown(body)}` : chat("Hi")),
      PATH,
    );
    await complete(endpoint);
    expect(bodies.at(-1).max_tokens).toBe(8192);
  });
});

it("a gateway that wants max_completion_tokens gets it, and one that refuses both is not asked for ever", async () => {
  const wrong =
    "Unsupported parameter: 'max_tokens' is not supported with this model. Use 'max_completion_tokens' instead.";
  const gateway = await serving("openai-compatible", (body) =>
    body.max_completion_tokens ? chat("Hi") : wrong,
  );
  expect((await complete(gateway.endpoint)).text).toBe("Hi");
  await expect(complete((await serving("openai-compatible", () => wrong)).endpoint)).rejects.toThrow(
    "Unsupported",
  );
});

describe("the provider's reason is passed on", () => {
  it.each([
    ["gemini", "SAFETY"],
    ["gemini", "RECITATION"],
    ["anthropic", "refusal"],
    ["anthropic", "model_context_window_exceeded"],
    ["openai", "content_filter"],
    ["openrouter", "error"],
  ])("when %s ends with %s", async (provider, reason) => {
    const { endpoint, requests } = await scripted(provider, Array(9).fill({ text: "", reason }));
    await expect(generate(endpoint)).rejects.toThrow(`stopped by the provider: ${reason}.`);
    expect(requests).toHaveLength(4);
  });

  it("when Gemini blocks the prompt", async () => {
    const { endpoint } = await serving("gemini", () => [
      data({ promptFeedback: { blockReason: "PROHIBITED_CONTENT" } }),
    ]);
    await expect(generate(endpoint)).rejects.toThrow("PROHIBITED_CONTENT");
  });

  const raw = JSON.stringify({ error: { message: "This model has been retired." } });
  const error = { code: 400, message: "Provider returned error", metadata: { raw } };
  it.each<Step>([
    { status: 400, body: { error } },
    { text: "Hi", ending: { event: { error } } },
  ])("from behind OpenRouter (%#)", async (step) => {
    await expect(complete((await scripted("openrouter", [step])).endpoint)).rejects.toThrow(
      "Provider returned error: This model has been retired.",
    );
  });

  it.each([
    "max_tokens is too large: 8192. This model supports at most 4096 completion tokens, whereas you provided 8192.",
    "max_tokens: 8192 > 4096, which is the maximum allowed number of output tokens for a-model-20240307",
    "It has a maxOutputTokens value of 8192 but the supported range is from 1 (inclusive) to 4097 (exclusive).",
  ])("and the limit is lowered after: %s", async (refusal) => {
    const { endpoint, bodies } = await serving("openrouter", (body) =>
      body.max_tokens > 4096 ? refusal : chat("Hi"),
    );
    await complete(endpoint);
    expect(bodies.map((body) => body.max_tokens)).toEqual([8192, 4096]);
  });

  it("and a limit that is too large is not taken for a long prompt", async () => {
    const { endpoint } = await serving("openrouter", () => "max_tokens is too large");
    await expect(complete(endpoint)).rejects.toThrow(/too large\. Lower the limit/);
  });
});

describe("the command", () => {
  async function withCommandsFetch() {
    vi.resetModules();
    vi.stubGlobal("fetch", fetch);
    (await import("../cli/network")).replaceFetch();
  }

  it("waits far longer than 300 s for a slow server, and then does not say that it is down", async () => {
    await withCommandsFetch();
    vi.useFakeTimers({ toFake: ["setTimeout", "clearTimeout", "setInterval", "clearInterval"] });
    let seconds = 1000;
    const { endpoint } = await serving("ollama", () =>
      vi.advanceTimersByTimeAsync(seconds * 1000).then(() => chat("Hi")),
    );
    const onWait = vi.fn();
    expect((await (await connectLlm(endpoint)).complete("Hello", { onWait })).text).toBe("Hi");
    expect(onWait).toHaveBeenCalledWith("Waiting for the LLM, which has sent nothing for 900 s");
    seconds = 4000;
    await expect(complete(endpoint)).rejects.toThrow("is running, but took too long");
  });

  it("goes through the proxy, but not to this computer's own server", async () => {
    const { endpoint } = await serving("openai-compatible", () => chat("Hi"));
    const proxy = await startServer(() => {});
    onTestFinished(proxy.close);
    const tunnels: string[] = [];
    proxy.server.on("connect", ({ url }, socket) => {
      tunnels.push(url);
      if (url.endsWith(":443")) return socket.end("HTTP/1.1 403 Forbidden\r\n\r\n");
      socket.write("HTTP/1.1 200 OK\r\n\r\n");
      socket
        .pipe(connect(Number(new URL(endpoint.baseUrl).port), "127.0.0.1").on("error", () => {}))
        .pipe(socket);
    });
    for (const name of ["http_proxy", "https_proxy", "no_proxy"]) vi.stubEnv(name, undefined);
    for (const name of ["HTTP_PROXY", "HTTPS_PROXY"]) vi.stubEnv(name, proxy.url);
    await withCommandsFetch();
    expect((await complete(endpoint)).text).toBe("Hi");
    expect((await complete({ ...endpoint, baseUrl: "http://llm.invalid/v1" })).text).toBe("Hi");
    await expect(complete({ ...endpoint, baseUrl: "https://llm.invalid/v1" })).rejects.toThrow(
      /Proxy response \(403\)/,
    );
    expect(tunnels).toEqual(["llm.invalid:80", "llm.invalid:443"]);
  });
});

it.each([
  ["Apple Computer, Inc.", /^Safari does not let an https page call/],
  ["Google Inc.", /ollama serve/],
])("an https page whose call to localhost fails in a browser of %s says why", async (vendor, message) => {
  const { endpoint } = await serving("ollama", () => chat("Hi"));
  vi.stubGlobal("location", new URL("https://course.invalid/"));
  vi.stubGlobal("navigator", { vendor });
  vi.stubGlobal("fetch", () => Promise.reject(new TypeError("Load failed")));
  await expect(complete(endpoint)).rejects.toThrow(message);
});
