import { type ReactNode, useMemo } from "react";
import { elementKey } from "../../../nets/net";
import { elementAt, locate } from "../../../nets/text/parse";
import { netTitle } from "../../../workspace/nets-schema";
import { useApp, useValue } from "../../kit/app";
import { highlightDecorations } from "../../kit/editor/decorations";
import { TextEditor } from "../../workspace/TextEditor";
import { isNode } from "../editing/elements";
import { useProblems } from "../slots";
import { selectElements, selectionAtom } from "../state/editor";
import { netTextIdAtom, setText } from "../state/edits";
import { netAtom } from "../state/open-net";
import { LOCKED, useNetRules } from "../state/rules";
import { NET_LANGUAGE } from "./language";

const PLACEHOLDER =
  "# For example:\nplace ready = 1\nplace done\n\ntransition work\n  input ready\n  output done";

export function NetEditor(): ReactNode {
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
