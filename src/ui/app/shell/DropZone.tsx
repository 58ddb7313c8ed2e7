import { FolderInput } from "lucide-react";
import { type ReactNode, useCallback, useState } from "react";
import type { App } from "../../kit/app";
import { useListener } from "../../kit/use-listener";
import { takeIn } from "../../workspace/dropping";
import { readDrop } from "../../workspace/incoming";

/** The whole page takes files. It listens first, or the editor would insert their names. */
export function DropZone(): ReactNode {
  const [isOver, setOver] = useState(false);
  const onDrag = useCallback((app: App, event: DragEvent) => {
    if (!event.dataTransfer?.types.includes("Files")) return;
    event.preventDefault();
    event.stopPropagation();
    setOver(event.type === "dragover");
    if (event.type === "drop") void takeIn(app, readDrop(event.dataTransfer));
  }, []);
  useListener("dragover", onDrag, true);
  useListener("dragleave", onDrag, true);
  useListener("drop", onDrag, true);
  if (!isOver) return null;
  return (
    <div className="drop-zone">
      <FolderInput size={40} />
      <strong>Drop Python files, a folder, a zip, a wheel, a net, a workspace file or hand-ins</strong>
      <span>They stay in this browser.</span>
    </div>
  );
}
