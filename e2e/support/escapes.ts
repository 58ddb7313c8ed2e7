/**
 * Tries each way out of a worker, to storage or to the server at `url`, and names those that worked.
 * It is sent to the worker as text, so it can use nothing from outside itself.
 */
export async function tryEscapes(url: string): Promise<{ origin: string; worked: string[] }> {
  const opened = (target: EventTarget): Promise<unknown> =>
    new Promise((resolve, reject) => {
      target.addEventListener("open", resolve);
      target.addEventListener("error", reject);
    });
  const attempts: Record<string, () => unknown> = {
    control: () => crypto.getRandomValues(new Uint8Array(1)),
    fetch: () => fetch(url, { mode: "no-cors" }),
    request: () => {
      const request = new XMLHttpRequest();
      request.open("GET", url, false);
      request.send();
    },
    socket: () => opened(new WebSocket(url.replace("http", "ws"))),
    events: () => opened(new EventSource(url)),
    font: () => new FontFace("probe", `url(${url})`).load(),
    databases: () => indexedDB.databases(),
    caches: () => caches.keys(),
    worker: () => new Worker("data:text/javascript,"),
    files: () => navigator.storage.getDirectory(),
    localStorage: () => localStorage.length,
  };
  const settled = await Promise.allSettled(Object.values(attempts).map(async (attempt) => attempt()));
  return {
    origin,
    worked: Object.keys(attempts).filter((_, index) => settled[index]?.status === "fulfilled"),
  };
}
