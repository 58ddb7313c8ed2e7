import { execFile } from "node:child_process";
import { promisify } from "node:util";
import { expect, it, onTestFinished } from "vitest";
import { startServer } from "../../../e2e/support/servers";
import { fixture, projectOf } from "../../../test/core";
import { startSandbox } from "../../cli/assets";
import { runTests } from "../../paths/run/run";

/** A server on loopback. `connections` asks it first, which shows that it counts and lets earlier ones arrive. */
async function startCounting(): Promise<{ url: URL; connections: () => Promise<number> }> {
  const { url, server, close } = await startServer((_, response) => response.end());
  onTestFinished(close);
  let count = 0;
  server.on("connection", () => count++);
  return { url: new URL(url), connections: () => fetch(url).then(() => count - 1) };
}

it("lets no code in the sandbox reach a server", async () => {
  const { url, connections } = await startCounting();
  const sandbox = startSandbox();
  onTestFinished(() => sandbox.close());
  const target = `HOST, PORT = "${url.hostname}", ${url.port}\n`;
  const tests = [];
  for (const name of ["node_sockets", "node_sockets", "network"]) {
    const project = projectOf({ "target.py": target, "test_target.py": fixture(`probes/${name}.py`) });
    tests.push(...(await runTests(sandbox, project, "test_target.py")).tests);
  }
  expect(await connections()).toBe(0);
  expect(tests.map(({ outcome, message }) => message ?? outcome)).toEqual(Array(4).fill("passed"));
});

it("denies the network to Node's own modules", async () => {
  const { url, connections } = await startCounting();
  const script = `
    const [net, tls, http, dgram] = ["net", "tls", "http", "dgram"].map(process.getBuiltinModule);
    (await import("./src/runtime/node/network.ts")).denyNetwork();
    const [url, host, port] = ${JSON.stringify([url, url.hostname, Number(url.port)])};
    const attempts = [
      () => fetch(url),
      () => net.connect(port, host),
      () => tls.connect(port, host),
      () => http.get(url),
      () => net.createServer().listen(0, host),
      () => dgram.createSocket("udp4").bind(0, host),
    ];
    const settled = await Promise.allSettled(attempts.map(async (attempt) => attempt()));
    console.log(JSON.stringify(settled.map(({ reason }) => (reason?.cause ?? reason)?.message)));
    process.exit();`;
  const flags = ["--import=tsx", "--input-type=module", "-e", script];
  const { stdout } = await promisify(execFile)(process.execPath, flags);
  expect(JSON.parse(stdout)).toEqual(Array(6).fill("The sandbox has no network."));
  expect(await connections()).toBe(0);
});
