import { FolderInput } from "lucide-react";
import { type ReactNode, useEffect, useState } from "react";
import { useApp } from "../../kit/app";
import { takeIn } from "../../workspace/dropping";
import { readDrop } from "../../workspace/incoming";

/** The whole page takes files. It listens first, or the editor would insert their names. */
export function DropZone(): ReactNode {
  const app = useApp();
  const [isOver, setOver] = useState(false);
  useEffect(() => {
    const listeners = new AbortController();
    const onDrag = (event: DragEvent): void => {
      if (!event.dataTransfer?.types.includes("Files")) return;
      event.preventDefault();
      event.stopPropagation();
      setOver(event.type === "dragover");
      if (event.type === "drop") void takeIn(app, readDrop(event.dataTransfer));
    };
    for (const type of ["dragover", "dragleave", "drop"] as const)
      addEventListener(type, onDrag, { capture: true, signal: listeners.signal });
    return () => listeners.abort();
  }, []);
  if (!isOver) return null;
  return (
    <div className="drop-zone">
      <FolderInput size={40} />
      <strong>Drop Python files, a folder, a zip, a wheel, a net, a workspace file or hand-ins</strong>
      <span>They stay in this browser.</span>
    </div>
  );
}
