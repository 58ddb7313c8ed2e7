import type { RequestListener } from "node:http";
import { expect, it, onTestFinished } from "vitest";
import { startServer } from "../../e2e/support/servers";
import { connectLlm } from "./connect";

async function ask(listener: RequestListener, path = "/v1"): Promise<string> {
  const server = await startServer(listener);
  onTestFinished(server.close);
  const llm = await connectLlm({ baseUrl: server.url + path, model: "scripted", key: "made-up" });
  return llm.complete("Hello", {});
}

function answering(body: (url?: string) => object): RequestListener {
  return ({ url }, response) =>
    response.writeHead(200, { "content-type": "application/json" }).end(JSON.stringify(body(url)));
}

it.each(["/v1", "/v1/", "/v1/chat/completions"])(
  "reads a reply that comes in one piece, given the base %s",
  async (path) => {
    const echo = answering((url) => ({ choices: [{ message: { role: "assistant", content: url } }] }));
    expect(await ask(echo, path)).toBe("/v1/chat/completions");
  },
);

it("reports an error that comes with status 200", async () => {
  await expect(ask(answering(() => ({ error: { message: "Out of credit" } })))).rejects.toThrow(
    "Out of credit",
  );
});

it("follows no redirect, which could carry the key away", async () => {
  const asked = new Set<string | undefined>();
  const redirecting: RequestListener = ({ url }, response) => {
    asked.add(url);
    response.writeHead(307, { location: "/elsewhere" }).end();
  };
  await expect(ask(redirecting)).rejects.toThrow("No full reply");
  expect([...asked]).toEqual(["/v1/chat/completions"]);
});
