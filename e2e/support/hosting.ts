import { cpSync, readdirSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import sirv from "sirv";
import { runtimeVersions, writeServiceWorker } from "../../scripts/vite/release";
import { releaseNamedIn } from "../../src/ui/app/offline/contract";
import { type Running, startServer } from "./servers";

export interface Hosting extends Running {
  /** The folder that is served under each path. The first that fits is taken. */
  sites: Record<string, string>;
  /** Each answer with a body, by its path. */
  sent: string[];
  /** Scripts that are served in place of a file, by its path. */
  replaced: Record<string, string>;
  /** While it is down, every connection breaks. */
  isDown: boolean;
  /** While it is silent, no request is answered. */
  isSilent?: boolean;
}

/** A poor static host: it knows few types of file, adds no slash to a folder's address, and lets nothing go unchecked. */
export async function startHosting(sites: Record<string, string>): Promise<Hosting> {
  const running = await startServer((request, response) => {
    if (hosting.isDown) return request.socket.destroy();
    if (hosting.isSilent) return;
    const { pathname } = new URL(request.url ?? "", running.url);
    if (pathname in hosting.replaced)
      return response.writeHead(200, { "content-type": "text/javascript" }).end(hosting.replaced[pathname]);
    const [prefix, folder] =
      Object.entries(hosting.sites).find(([path]) => `${pathname}/`.startsWith(path)) ?? [];
    if (!prefix) return response.writeHead(404).end();
    response.on("finish", () => response.statusCode === 200 && hosting.sent.push(pathname));
    if (/\.(wasm|mjs|zip|md|woff2)$/.test(pathname)) response.setHeader("content-type", "text/plain");
    request.url = `/${pathname.slice(prefix.length)}`;
    sirv(folder, { dev: true, etag: true })(request, response);
  });
  const hosting: Hosting = { ...running, sites, sent: [], replaced: {}, isDown: false };
  return hosting;
}

/** Makes a later release of the build in `folder`, in which every script has another name and Python's part another version. */
export async function makeNextRelease(folder: string): Promise<void> {
  cpSync("dist", folder, { recursive: true });
  const rewrite = (path: string, change: (text: string) => string): void =>
    writeFileSync(join(folder, path), change(readFileSync(join(folder, path), "utf8")));
  const workerVersion = (): string => runtimeVersions(folder)["runtime/worker.js"] ?? "";
  const before = workerVersion();
  rewrite("runtime/worker.js", (text) => `${text}\n// next`);
  const after = workerVersion();
  const renamed = (text: string): string => text.replace(/(-[\w-]{8})\.js\b/g, "$1-next.js");
  const scripts = new Set(readdirSync(join(folder, "assets")).filter((name) => name.endsWith(".js")));
  const relinked = (text: string): string =>
    text
      .replace(/[\w.-]+\.js\b/g, (name) => (scripts.has(name) ? renamed(name) : name))
      .replaceAll(before, after);
  for (const name of scripts) {
    rewrite(`assets/${name}`, relinked);
    renameSync(join(folder, "assets", name), join(folder, "assets", renamed(name)));
  }
  rewrite("index.html", (text) => relinked(text).replace(releaseNamedIn(text) ?? "", "next"));
  await writeServiceWorker(folder);
}
