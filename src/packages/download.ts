import { UserError } from "../base/errors";
import { hashOf, MAX_PACKAGE_BYTES } from "./wheel";

export interface Download {
  bytes: Uint8Array;
  contentType: string;
}

const SIMPLE_API = "application/vnd.pypi.simple.v1+json, */*;q=0.01";

/** Nothing if there is no such file. `what` names it in a message. */
export async function download(
  address: string,
  what: string,
  signal?: AbortSignal,
): Promise<Download | undefined> {
  const url = new URL(address);
  const headers = new Headers({ accept: SIMPLE_API });
  // A private index has its password in its address, where fetch refuses it and a message would show it.
  if (url.username)
    headers.set("authorization", `Basic ${btoa(decodeURIComponent(`${url.username}:${url.password}`))}`);
  url.username = url.password = "";
  const lost = (): never => {
    signal?.throwIfAborted();
    throw new UserError(`Cannot reach ${url.host} for ${what}. Check the connection, and try again.`);
  };
  const response = await fetch(url, { headers, signal, referrerPolicy: "no-referrer" }).catch(lost);
  if (response.status === 404) return undefined;
  if (!response.ok)
    throw new UserError(`${url.host} gave status ${response.status} for ${what}. Try again later.`);
  if (Number(response.headers.get("content-length")) > MAX_PACKAGE_BYTES)
    throw new UserError(`${what} is larger than 300 MB, the most for one package.`);
  const bytes = new Uint8Array(await response.arrayBuffer().catch(lost));
  return { bytes, contentType: response.headers.get("content-type") ?? "" };
}

export function verified(
  file: string,
  bytes: Uint8Array | undefined,
  sha256: string | undefined,
): Uint8Array {
  if (!bytes) throw new UserError(`${file} is listed, but is not there. Try again later.`);
  if (sha256 && hashOf(bytes) !== sha256)
    throw new UserError(
      `${file} does not have the hash that is listed for it, so it was not installed. It may be damaged: try again.`,
    );
  return bytes;
}
