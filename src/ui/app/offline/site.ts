import { getOrInsert } from "../../../base/collections";
import { createDownload, type Download } from "../../../runtime/browser/download";
import type { Site } from "../../../runtime/browser/host";
import { DOWNLOADS, type DownloadName } from "../../../runtime/runtime-files";

declare const RUNTIME_VERSIONS: Record<string, string>;
declare const DOWNLOAD_SIZES: Record<string, number>;

export interface Progress {
  name: DownloadName;
  received: number;
  size: number;
}

export interface PageSite extends Site {
  folder: URL;
  /** The listener is given the downloads that are under way, whenever one of them moves or ends. */
  onProgress(listener: (underWay: Progress[]) => void): void;
}

function sizeOf(name: DownloadName): number {
  return DOWNLOADS[name].reduce((sum, path) => sum + (DOWNLOAD_SIZES[path] ?? 0), 0);
}

export function createSite(): PageSite {
  const folder = new URL(".", location.href);
  // The address changes with the content, so that no cache gives a new release an old runtime.
  const locate = (path: string): URL => new URL(`${path}?${RUNTIME_VERSIONS[path]}`, folder);
  const downloads = new Map<string, Download>();
  const waiting = new Set<{ name: DownloadName; onProgress?: () => void }>();
  let listener: (underWay: Progress[]) => void = () => {};

  const filesOf = (name: DownloadName): Download[] =>
    DOWNLOADS[name].map((path) => getOrInsert(downloads, path, () => createDownload(locate(path), report)));

  function report(): void {
    for (const { onProgress } of waiting) onProgress?.();
    listener(
      [...new Set([...waiting].map(({ name }) => name))].map((name) => ({
        name,
        received: filesOf(name).reduce((sum, each) => sum + each.received(), 0),
        size: sizeOf(name),
      })),
    );
  }

  return {
    folder,
    locate,
    onProgress(given) {
      listener = given;
    },
    download(name, onProgress) {
      const waiter = { name, onProgress };
      waiting.add(waiter);
      return Promise.all(filesOf(name).map((each) => each.finish())).finally(() => {
        waiting.delete(waiter);
        report();
      });
    },
  };
}
