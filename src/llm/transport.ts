import type { Endpoint } from "./llm";
import { PROVIDERS } from "./providers";

/** An answer that is no reply: an error status, a redirect, or an error in the place of a reply. */
export class Refusal extends Error {
  constructor(
    readonly status: number,
    readonly body: string,
    readonly headers = new Headers(),
  ) {
    super(`status ${status}`);
  }
}

/** The request got no answer at all, or none that a browser lets the page read. */
export class NoAnswer extends Error {
  constructor(
    message: string,
    /** The server took the request, and then sent nothing for as long as one waits. */
    readonly isSlow = false,
  ) {
    super(message);
  }
}

/** Anthropic refuses a page that does not say that it is one. */
const BROWSER_ACCESS = { "anthropic-dangerous-direct-browser-access": "true" };

/** Azure OpenAI, or a gateway in its form. */
export function isAzure({ baseUrl }: Endpoint): boolean {
  const { hostname, searchParams } = new URL(baseUrl);
  return hostname.endsWith(".azure.com") || searchParams.has("api-version");
}

/** Azure names its version in the query of the base URL. */
export function withQuery(address: string, { baseUrl }: Endpoint): string {
  const url = new URL(address);
  for (const [name, value] of new URL(baseUrl).searchParams) url.searchParams.set(name, value);
  return url.href;
}

export function headersFor(endpoint: Endpoint): Record<string, string> {
  const { provider, key } = endpoint;
  switch (PROVIDERS[provider].speaks) {
    case "anthropic":
      return { "x-api-key": key, "anthropic-version": "2023-06-01", ...BROWSER_ACCESS };
    case "gemini":
      return { "x-goog-api-key": key };
    default:
      return key ? { authorization: `Bearer ${key}`, ...(isAzure(endpoint) && { "api-key": key }) } : {};
  }
}

/** Every request goes through here. A redirect could carry the key elsewhere, so none is followed. */
export async function send(url: string, init: RequestInit): Promise<Response> {
  const headers = new Headers(init.headers);
  // The SDK sets it, and that fails preflight in Firefox and Safari.
  headers.delete("user-agent");
  const response = await fetch(url, { ...init, headers, redirect: "manual", credentials: "omit" }).catch(
    (error: Error) => {
      init.signal?.throwIfAborted();
      const { code, message } = Object(Object(error.cause).cause ?? error.cause ?? error);
      throw new NoAnswer(message || code, code === "UND_ERR_HEADERS_TIMEOUT");
    },
  );
  if (response.type === "opaqueredirect") throw new Refusal(302, "");
  if (!response.ok)
    throw new Refusal(response.status, await response.text().catch(() => ""), response.headers);
  if (response.headers.get("content-type")?.includes("text/html"))
    throw new Refusal(404, await response.text());
  return response;
}

/** Some servers answer in one piece though a stream was asked for, which the SDK would read as empty. */
export async function asStream(response: Response): Promise<Response> {
  if (!response.headers.get("content-type")?.includes("application/json")) return response;
  const text = await response.text();
  if (!text.trimStart().startsWith("{")) return new Response(text);
  const whole: { error?: { code?: unknown }; choices?: { message?: object; finish_reason?: string }[] } =
    JSON.parse(text);
  if (whole.error) throw new Refusal(Number(whole.error.code) || response.status, text, response.headers);
  const choices = whole.choices?.map((each) => ({
    delta: each.message,
    finish_reason: each.finish_reason ?? "stop",
  }));
  return new Response(`data: ${JSON.stringify({ ...whole, choices })}\n\n`);
}

/** Some servers end a stream with `[DONE]` and give no reason, which the SDK would take for a break. */
export function watchForEnd(response: Response, onEnd: () => void): Response {
  const decoder = new TextDecoder();
  let tail = "";
  const watcher = new TransformStream<Uint8Array, Uint8Array>({
    transform(bytes, controller) {
      tail = tail.slice(-20) + decoder.decode(bytes, { stream: true });
      if (/^data: ?\[DONE\]/m.test(tail)) onEnd();
      controller.enqueue(bytes);
    },
  });
  return new Response(response.body?.pipeThrough(watcher), { headers: response.headers });
}

/** A bare base URL may be that of a known service, which then gets its own fields. */
export function noStoreFields({ provider, baseUrl }: Endpoint): Record<string, unknown> | undefined {
  const { origin } = new URL(baseUrl);
  // Gemini documents its field only for its own format.
  const known = [PROVIDERS.openai, PROVIDERS.openrouter].find((each) =>
    each.baseUrl.startsWith(`${origin}/`),
  );
  return (known ?? PROVIDERS[provider]).noStore;
}

/** People paste the whole address from a provider's documentation, or only its host. */
export function rootOf({ provider, baseUrl }: Endpoint): string {
  const { origin, pathname } = new URL(baseUrl);
  const path = pathname.replace(/\/+$/, "").replace(/\/(chat\/completions|responses|messages|models)$/, "");
  const usual = PROVIDERS[provider].baseUrl;
  return origin + (path || (usual && new URL(usual).pathname));
}
