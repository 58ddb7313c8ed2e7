import { FileUp, Lock, Plus, Trash2 } from "lucide-react";
import type { ReactNode } from "react";
import { useApp } from "../../kit/app";
import { Button } from "../../kit/controls/Button";
import { IconButton } from "../../kit/controls/IconButton";
import { takeIn } from "../../workspace/dropping";
import { chooseFiles } from "../../workspace/incoming";
import { newDocument, removeDocument } from "../state/documents";
import { useNetRules } from "../state/rules";
import { NetChooser } from "./NetChooser";
import { NetEditor } from "./NetEditor";

export function TextPane(): ReactNode {
  const app = useApp();
  const { isTask, isLocked } = useNetRules();
  return (
    <section className="pane net-text" aria-label="Text of the net">
      <div className="pane-bar">
        <NetChooser />
        <span className="spacer" />
        {!isTask && (
          <Button look="quiet" aria-label="New net" onClick={() => newDocument(app)}>
            <Plus /> New
          </Button>
        )}
        {isLocked ? (
          <Lock role="img" aria-label="Locked" />
        ) : (
          <IconButton
            label="Open a .net or PNML file"
            onClick={() => chooseFiles(false, (dropped) => takeIn(app, dropped))}
          >
            <FileUp />
          </IconButton>
        )}
        {!isTask && (
          <IconButton label="Remove this net" onClick={() => removeDocument(app)}>
            <Trash2 />
          </IconButton>
        )}
      </div>
      <NetEditor />
    </section>
  );
}
