// Fetches a large file over a line that may stall or drop.

/** How long to wait before each further try. A try that got further than any before starts the list again. */
const PAUSES_MS = [200, 1000, 3000];
const STALL_MS = 30_000;

export interface Download {
  received(): number;
  /** After a failure, the next call goes on from where that one ended. */
  finish(): Promise<Blob>;
}

class Refusal extends Error {}

export function createDownload(url: URL, onProgress: () => void): Download {
  let chunks: BlobPart[] = [];
  let received = 0;
  let whole: Promise<Blob> | undefined;

  const fetchRest = async (): Promise<void> => {
    const stall = new AbortController();
    let timer = setTimeout(() => stall.abort(), STALL_MS);
    try {
      const headers = received > 0 ? { range: `bytes=${received}-` } : undefined;
      const response = await fetch(url, { headers, signal: stall.signal });
      // A host that knows no ranges sends it all again.
      if (response.status !== 206) [chunks, received] = [[], 0];
      if (!response.ok) {
        const Fault = response.status < 500 ? Refusal : Error;
        throw new Fault(`${url.pathname} gave status ${response.status}.`);
      }
      const reader = response.body?.getReader();
      for (let part = await reader?.read(); part?.value; part = await reader?.read()) {
        chunks.push(part.value);
        received += part.value.length;
        clearTimeout(timer);
        timer = setTimeout(() => stall.abort(), STALL_MS);
        onProgress();
      }
    } finally {
      clearTimeout(timer);
    }
  };

  const fetchWhole = async (): Promise<Blob> => {
    for (let [failures, furthest] = [0, received]; ; failures++) {
      try {
        await fetchRest();
        // A browser keeps a blob outside the tab, and on disk when memory is short.
        return new Blob(chunks.splice(0));
      } catch (error) {
        if (error instanceof Refusal) throw error;
        if (received > furthest) [failures, furthest] = [0, received];
        if (failures === PAUSES_MS.length) throw new Error(`${url.pathname} did not arrive.`);
        await new Promise((resolve) => setTimeout(resolve, PAUSES_MS[failures]));
      }
    }
  };

  return {
    received: () => received,
    finish() {
      whole ??= fetchWhole().catch((error) => {
        whole = undefined;
        throw error;
      });
      return whole;
    },
  };
}
