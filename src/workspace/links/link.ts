import { deflateSync, Inflate, strFromU8, strToU8 } from "fflate";
import { digest } from "../../base/digest";
import { Unreadable } from "../../base/errors";
import {
  asReceived,
  MAX_WORKSPACE_BYTES,
  madeByNewer,
  type OnUnknown,
  readWorkspace,
  type Workspace,
} from "../schema";

// A link's fragment is `#v1.<length>.<checksum>.<data>`. The data is the workspace's JSON, deflated
// and in base64url. Its length, in base 36, tells a link that was cut from one that was altered.

const ENCODING = 1;
const CHUNK = 8192;

/** Chat and mail programs cut links from about here on. */
export const SAFE_LINK_LENGTH = 2000;

export function pack(text: string): string {
  const binary = strFromU8(deflateSync(strToU8(text), { level: 9 }), true);
  return btoa(binary).replaceAll("+", "-").replaceAll("/", "_").replace(/=+$/, "");
}

export function unpack(data: string, limit = MAX_WORKSPACE_BYTES): string {
  const bytes = strToU8(atob(data.replaceAll("-", "+").replaceAll("_", "/")), true);
  const decoder = new TextDecoder();
  let [text, size] = ["", 0];
  const inflate = new Inflate((chunk, isLast) => {
    size += chunk.length;
    if (size > limit) throw new Unreadable("This link holds more than 32 MB, which is too much to open.");
    text += decoder.decode(chunk, { stream: !isLast });
  });
  for (let at = 0; at < bytes.length; at += CHUNK)
    inflate.push(bytes.subarray(at, at + CHUNK), at + CHUNK >= bytes.length);
  return text;
}

export function toFragment(workspace: Workspace): string {
  const data = pack(JSON.stringify(workspace));
  return `#v${ENCODING}.${data.length.toString(36)}.${digest(data)}.${data}`;
}

export function toLink(workspace: Workspace, site: string): string {
  return site.replace(/#.*/, "") + toFragment(workspace);
}

/** Forgives what mail does to a link: line breaks within it, and punctuation after it. */
export function fromFragment(fragment: string, onUnknown?: OnUnknown): Workspace {
  const [, encoding, length, checksum, rest = ""] =
    fragment
      .replace(/[\s\p{Cf}]|%(20|0A|0D|C2%A[0D]|E2%80%8B)/giu, "")
      .match(/^#?v(\d+)(?:\.(\w*)(?:\.(\w*)(?:\.(.*))?)?)?$/) ?? [];
  const again = "Ask the sender for it again, or for the workspace file.";
  if (Number(encoding) > ENCODING) throw madeByNewer("link");
  if (encoding === undefined) throw new Unreadable(`This link is damaged, or is not from Pathwise. ${again}`);
  const expected = Number.parseInt(length ?? "", 36);
  if (!(rest.length >= expected))
    throw new Unreadable(`This link was cut short, as chat and mail programs do to long ones. ${again}`);
  const data = rest.slice(0, expected);
  const damaged = new Unreadable(`This link is damaged: its checksum does not match. ${again}`);
  if (digest(data) !== checksum) throw damaged;
  try {
    return asReceived(readWorkspace(unpack(data), "link", onUnknown));
  } catch (error) {
    throw error instanceof Unreadable ? error : damaged;
  }
}
