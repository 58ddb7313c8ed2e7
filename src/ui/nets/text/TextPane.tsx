import { FileUp, Lock, Plus, Trash2 } from "lucide-react";
import { type ReactNode, useMemo } from "react";
import { elementKey } from "../../../nets/net";
import { elementAt, locate } from "../../../nets/text/parse";
import { netTitle } from "../../../races/net-document";
import { useApp, useValue } from "../../kit/app";
import { Button, IconButton } from "../../kit/controls/Button";
import { highlightDecorations } from "../../kit/editor/decorations";
import { FillButton } from "../../kit/panes/FillButton";
import { takeIn } from "../../workspace/dropping";
import { chooseFiles } from "../../workspace/incoming";
import { TextEditor } from "../../workspace/TextEditor";
import { isNode } from "../editing/elements";
import { useProblems } from "../slots";
import { newDocument, removeDocument } from "../state/documents";
import { selectElements, selectionAtom } from "../state/editor";
import { netTextIdAtom, setText } from "../state/edits";
import { netAtom } from "../state/open-net";
import { LOCKED, useNetRules } from "../state/rules";
import { NET_LANGUAGE } from "./language";
import { NetChooser } from "./NetChooser";

const PLACEHOLDER =
  "# For example:\nplace ready = 1\nplace done\n\ntransition work\n  input ready\n  output done";

function NetEditor(): ReactNode {
  const app = useApp();
  const { text, parsed, warnings, isBehind } = useValue(netAtom);
  const problems = useProblems();
  const selection = useValue(selectionAtom);
  const markers = useMemo(() => {
    if (isBehind) return parsed.problems;
    const doubts = warnings.map((warning) => ({ ...locate(parsed, warning), isWarning: true }));
    return [...problems.map((problem) => locate(parsed, problem)), ...doubts];
  }, [parsed, problems, warnings, isBehind]);
  const highlight = useMemo(() => {
    const spans = selection.flatMap((element) => parsed.locations.get(elementKey(element)) ?? []);
    const lines = spans.flatMap(({ line, endLine }) =>
      Array.from({ length: endLine - line + 1 }, (_, at) => line + at),
    );
    const reveal = spans[0] && { line: spans[0].line, how: "passive" as const };
    return { decorations: highlightDecorations({ lines }), reveal };
  }, [parsed, selection]);
  const onCursor = (line: number, isPointing: boolean): void => {
    if (isBehind || !isPointing) return;
    const element = elementAt(parsed, line);
    selectElements(app, isNode(element) || element?.kind === "arc" ? [element] : []);
  };
  return (
    <TextEditor
      id={useValue(netTextIdAtom)}
      name={netTitle({ text })}
      label="Net text"
      language={NET_LANGUAGE}
      placeholder={PLACEHOLDER}
      text={text}
      write={(typed) => setText(app, typed)}
      lock={useNetRules().isLocked ? LOCKED : undefined}
      markers={markers}
      onCursor={onCursor}
      {...highlight}
    />
  );
}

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
        <FillButton />
      </div>
      <NetEditor />
    </section>
  );
}
