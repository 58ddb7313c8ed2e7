import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import open from "open";
import sirv from "sirv";
import { UserError } from "../base/errors";
import { toFragment } from "../workspace/links/link";
import { PAGE_FOLDER } from "./assets";
import { type LinkFlags, prepareLink } from "./link-parts";

/** Drafts are stored by origin, so the same port brings the same drafts back. */
const USUAL_PORT = 7284;
const LOOPBACK = "127.0.0.1";

export async function serveCommand(
  file: string | undefined,
  flags: LinkFlags & { port?: number; open: boolean; json?: boolean },
): Promise<void> {
  const prepared = file === undefined ? undefined : await prepareLink(file, flags);
  const fragment = prepared ? toFragment(prepared.workspace) : "";
  const server = createServer(sirv(PAGE_FOLDER, { dev: true, etag: true }));
  const listen = (port: number) => once(server.listen(port, LOOPBACK), "listening");
  try {
    await listen(flags.port ?? USUAL_PORT);
  } catch (error) {
    if (flags.port !== undefined)
      throw new UserError(
        `Cannot listen on port ${flags.port} (${(error as NodeJS.ErrnoException).code}). Choose another with --port.`,
      );
    await listen(0);
  }
  const url = `http://${LOOPBACK}:${(server.address() as AddressInfo).port}/${fragment}`;
  console.log(flags.json ? JSON.stringify({ url, ...prepared?.listing }) : url);
  console.error("Pathwise is running at that address. Press Ctrl+C to stop it.");
  // With no browser to open, the printed address is all that is needed.
  if (flags.open)
    await open(url).then(
      (child) => child.on("error", () => {}),
      () => {},
    );
}
