import { json } from "node:stream/consumers";
import { type Running, startServer } from "./servers";

export interface ScriptedLlm extends Running {
  requests: { authorization: string | undefined; model: string; prompt: string }[];
}

/** An OpenAI-compatible server that takes one key, and streams `replies` in turn. */
export async function startLlm(key: string, replies: string[]): Promise<ScriptedLlm> {
  const requests: ScriptedLlm["requests"] = [];
  const running = await startServer(async (request, response) => {
    response.setHeader("access-control-allow-origin", "*");
    response.setHeader("access-control-allow-headers", "authorization, content-type");
    if (request.method === "OPTIONS") return response.end();
    if (request.url !== "/v1/chat/completions") return response.writeHead(404).end();
    const { authorization } = request.headers;
    if (authorization !== `Bearer ${key}`)
      return response.writeHead(401).end(JSON.stringify({ error: { message: `Refused: ${authorization}` } }));

    const { model, messages } = (await json(request)) as { model: string; messages: { content: string }[] };
    const reply = replies[requests.length] ?? "";
    requests.push({ authorization, model, prompt: messages.at(-1)?.content ?? "" });
    const send = (choice: object): boolean =>
      response.write(`data: ${JSON.stringify({ choices: [choice] })}\n\n`);
    response.writeHead(200, { "content-type": "text/event-stream" });
    for (const content of reply.match(/[\s\S]{1,20}/g) ?? []) send({ delta: { content } });
    send({ delta: {}, finish_reason: "stop" });
    response.end("data: [DONE]\n\n");
  });
  return { ...running, url: `${running.url}/v1`, requests };
}
