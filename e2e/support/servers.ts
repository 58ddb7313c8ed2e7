import { once } from "node:events";
import { createServer, type RequestListener, type Server } from "node:http";
import type { AddressInfo } from "node:net";
import sirv from "sirv";

const SUB_PATH = "/courses/testing/";

export interface Running {
  url: string;
  server: Server;
  close(): void;
}

export async function startServer(listener: RequestListener): Promise<Running> {
  const server = createServer(listener).listen(0, "127.0.0.1");
  await once(server, "listening");
  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    server,
    close: () => server.close().closeAllConnections(),
  };
}

/** The production build under a sub-path, with no special headers and nothing at the root. */
export async function startSite(): Promise<Running> {
  const files = sirv("dist", { etag: true });
  const running = await startServer((request, response) => {
    if (!request.url?.startsWith(SUB_PATH)) return response.writeHead(404).end();
    request.url = request.url.slice(SUB_PATH.length - 1);
    files(request, response);
  });
  return { ...running, url: running.url + SUB_PATH };
}
