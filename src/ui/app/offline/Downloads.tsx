import type { ReactNode } from "react";
import { useValue } from "../../kit/app";
import { downloadsAtom, offlineAtom } from "./offline";

function megabytes(bytes: number): string {
  return (bytes / 1e6).toFixed(1);
}

/** What is on its way, and how far it has come. */
export function Downloads(): ReactNode {
  const [first] = useValue(downloadsAtom);
  const isSaving = useValue(offlineAtom, ({ cached }) => cached === "saving");
  if (!first) return isSaving && <span className="downloading">Saving for use offline…</span>;
  const { name, received, size } = first;
  return (
    <label className="downloading">
      <progress value={received} max={size} />
      Fetching {name}: {megabytes(received)} of {megabytes(size)} MB
    </label>
  );
}
