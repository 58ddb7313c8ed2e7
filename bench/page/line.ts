// A host that gzips, behind a line of a given speed. A browser's own throttling would miss its workers' requests.

import { get, type IncomingMessage, type RequestListener } from "node:http";
import { buffer } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";
import { gzipSync } from "node:zlib";
import { startServer } from "../../e2e/support/servers";
import { getOrInsert } from "../../src/base/collections";

const PACKET_BYTES = 16_384;
const ROUND_TRIP_MS = 40;

export interface Line {
  url: string;
  /** The bytes of all answers so far. */
  sent(): number;
}

export async function overLine<T>(
  site: RequestListener,
  bitsPerSecond: number,
  work: (line: Line) => Promise<T>,
): Promise<T> {
  const origin = await startServer(site);
  const gzipped = new Map<string, Buffer>();
  let [sent, freeAt] = [0, 0];
  const line = await startServer(async ({ url = "", headers }, response) => {
    const [answer] = await Promise.all([
      new Promise<IncomingMessage>((resolve) => get(origin.url + url, { headers }, resolve)),
      sleep(ROUND_TRIP_MS),
    ]);
    const plain = await buffer(answer);
    if (answer.statusCode !== 200) return response.writeHead(answer.statusCode ?? 500).end();
    const body = getOrInsert(gzipped, url, () => gzipSync(plain));
    response.writeHead(200, { ...answer.headers, "content-encoding": "gzip", "content-length": body.length });
    for (let at = 0; at < body.length; at += PACKET_BYTES) {
      const packet = body.subarray(at, at + PACKET_BYTES);
      sent += packet.length;
      // A timer that comes a little late must not slow the line.
      freeAt = Math.max(freeAt, performance.now() - 10) + (8000 * packet.length) / bitsPerSecond;
      if (freeAt > performance.now()) await sleep(freeAt - performance.now());
      response.write(packet);
    }
    response.end();
  });
  try {
    return await work({ url: line.url, sent: () => sent });
  } finally {
    line.close();
    origin.close();
  }
}
