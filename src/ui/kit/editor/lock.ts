import { useEffect } from "react";
import type { Editor } from "./monaco";

/** With a reason, the editor is read-only, and tells it to whoever types. */
export function useLock(editor: Editor | undefined, reason: string | undefined): void {
  useEffect(() => {
    const isLocked = reason !== undefined;
    editor?.updateOptions({
      readOnly: isLocked,
      domReadOnly: isLocked,
      readOnlyMessage: { value: reason ?? "" },
    });
  }, [editor, reason]);
}
