import { randomBytes } from "node:crypto";
import { createServer, type IncomingMessage, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { expect, onTestFinished, test } from "vitest";
import { createDownload } from "./download";

const FILE = randomBytes(3000);

async function hosted(answer: (request: IncomingMessage, response: ServerResponse, count: number) => void) {
  const ranges: (string | undefined)[] = [];
  const server = createServer((request, response) =>
    answer(request, response, ranges.push(request.headers.range)),
  );
  await new Promise<void>((resolve) => server.listen(0, "127.0.0.1", resolve));
  onTestFinished(() => void server.close());
  const url = new URL(`http://127.0.0.1:${(server.address() as AddressInfo).port}/file`);
  const progress: number[] = [];
  const download = createDownload(url, () => progress.push(download.received()));
  const content = async () => Buffer.from(await (await download.finish()).arrayBuffer());
  return { ranges, progress, content };
}

function sendAndDrop(response: ServerResponse, status: number, from: number, count: number) {
  response.writeHead(status, { "content-length": FILE.length - from });
  response.write(FILE.subarray(from, from + count), () => setTimeout(() => response.destroy(), 100));
}

test("a line that keeps dropping costs no byte twice, however often it drops", async () => {
  const { ranges, progress, content } = await hosted(({ headers: { range } }, response) =>
    sendAndDrop(response, range ? 206 : 200, Number(range?.match(/\d+/)?.[0] ?? 0), 500),
  );
  expect(await content()).toEqual(FILE);
  expect(progress).toEqual([500, 1000, 1500, 2000, 2500, 3000]);
  expect(ranges).toEqual([undefined, ...progress.slice(0, -1).map((from) => `bytes=${from}-`)]);
});

test("a host that knows no ranges gives the file once, and it is then fetched no more", async () => {
  const { ranges, content } = await hosted((_, response, count) =>
    count === 1 ? sendAndDrop(response, 200, 0, 700) : response.end(FILE),
  );
  expect([await content(), await content()]).toEqual([FILE, FILE]);
  expect(ranges).toHaveLength(2);
});

test("a busy host is asked again, but a missing file is reported at once and tried at the next call", async () => {
  const { ranges, content } = await hosted((_, response, count) =>
    response.writeHead([503, 404][count - 1] ?? 200).end(FILE),
  );
  await expect(content()).rejects.toThrow("/file gave status 404.");
  expect(ranges).toHaveLength(2);
  expect(await content()).toEqual(FILE);
});
