import { once } from "../base/collections";

/** A local model can read a long prompt for far longer than Node's 300 s before it sends a byte. */
const REPLY_MILLISECONDS = 3_600_000;

const loadClient = once(async () => {
  const { EnvHttpProxyAgent, fetch } = await import("undici");
  const { no_proxy, NO_PROXY } = process.env;
  const exempt = no_proxy ?? NO_PROXY ?? "";
  // A proxy cannot reach this computer's own servers.
  const noProxy = exempt === "*" ? exempt : `${exempt},localhost,127.0.0.1,[::1]`;
  const patient = new EnvHttpProxyAgent({
    noProxy,
    headersTimeout: REPLY_MILLISECONDS,
    bodyTimeout: REPLY_MILLISECONDS,
  });
  return { fetch, patient, usual: new EnvHttpProxyAgent({ noProxy }) };
});

/** Node's own `fetch` ignores `HTTPS_PROXY`, and has no setting for how long it waits. */
export function replaceFetch(): void {
  globalThis.fetch = async (url, init) => {
    const { fetch, patient, usual } = await loadClient();
    const dispatcher = init?.method === "POST" ? patient : usual;
    return fetch(String(url), { ...(init as object), dispatcher }) as unknown as Response;
  };
}
