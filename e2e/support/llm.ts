import { json } from "node:stream/consumers";
import { type Body, FORMATS, type Refused, type Said } from "./llm-formats";
import { type Running, startServer } from "./servers";

/** In place of a reply's last events: the connection drops, it closes, it stays open, or this event comes. */
export type Ending = "drop" | "close" | "hang" | { event: object };
export type Step = string | (Said & { ending?: Ending }) | Refused;

export interface ScriptedLlm extends Running {
  /** Those that had the right key and form. */
  requests: { model: string; prompt: string; body: Body; at: number }[];
  /** What is still to be answered, in turn. After that, replies are empty. */
  steps: Step[];
  allowsPages: boolean;
}

/** A provider on loopback that takes one key, and insists on that provider's form of request. */
export async function startLlm(
  key: string,
  steps: Step[],
  provider: keyof typeof FORMATS = "openai-compatible",
): Promise<ScriptedLlm> {
  const format = FORMATS[provider];
  const running = await startServer(async (request, response) => {
    const refuse = ({ status, body, headers = {} }: Refused): unknown =>
      response
        .writeHead(status, {
          "content-type": "application/json",
          "access-control-expose-headers": "*",
          ...headers,
        })
        .end(typeof body === "string" ? body : JSON.stringify(body));
    if (llm.allowsPages) {
      response.setHeader("access-control-allow-origin", "*");
      response.setHeader("access-control-allow-headers", format.allowed);
      response.setHeader("access-control-max-age", "0");
    }
    if (request.method === "OPTIONS") return response.end();
    if (!request.url?.startsWith(`${format.root}/`)) return refuse({ status: 404, body: "" });
    if (format.keyOf(request.headers) !== key) return refuse(format.wrongKey);
    const path = request.url.slice(format.root.length);
    if (request.method === "GET")
      return refuse({ status: path.startsWith("/models") ? 200 : 404, body: format.models });

    const body = (await json(request)) as Body;
    const asked = format.read(path, body);
    const objection = format.object?.(body, request.headers);
    if (!asked || objection)
      return refuse({ status: asked ? 400 : 404, body: { error: { message: objection } } });
    llm.requests.push({ ...asked, body, at: performance.now() });
    const next = llm.steps.shift() ?? "";
    const step = typeof next === "string" ? { text: next, ending: undefined } : next;
    if ("status" in step) return refuse(step);

    const { ending } = step;
    const events = format.events(step, body);
    response.writeHead(200, { "content-type": "text/event-stream" });
    for (const event of ending ? events.slice(0, -2) : events)
      await new Promise((done) => response.write(event, done));
    if (ending === "drop") response.socket?.end();
    else if (ending !== "hang")
      response.end(typeof ending === "object" ? `data: ${JSON.stringify(ending.event)}\n\n` : "");
  });
  const llm: ScriptedLlm = {
    ...running,
    url: running.url + format.root,
    requests: [],
    steps: [...steps],
    allowsPages: true,
  };
  return llm;
}
