import { useEffect } from "react";
import { type Editor, monaco } from "./monaco";

/** A line of code that is shown under one of the file's, and is no part of it. */
export interface Inset {
  afterLine: number;
  /** The text before the marked part, that part, and the text after it. */
  parts: [string, string, string];
  sign: string;
}

function element(className: string, editor: Editor, ...children: (string | Node)[]): HTMLElement {
  const made = document.createElement("div");
  const { fontFamily, fontSize, lineHeight } = editor.getOption(monaco.editor.EditorOption.fontInfo);
  made.className = className;
  made.style.font = `${fontSize}px / ${lineHeight}px ${fontFamily}`;
  made.append(...children);
  return made;
}

function zoneFor(editor: Editor, { afterLine, parts, sign }: Inset): monaco.editor.IViewZone {
  const mark = document.createElement("mark");
  mark.append(parts[1]);
  const columns = Math.max(10, editor.getLayoutInfo().viewportColumn);
  const rows = parts
    .join("")
    .split("\n")
    .map(({ length }) => Math.ceil(length / columns) || 1);
  return {
    afterLineNumber: afterLine,
    heightInLines: rows.reduce((sum, each) => sum + each),
    domNode: element("inset", editor, parts[0], mark, parts[2]),
    marginDomNode: element("inset-margin", editor, sign),
  };
}

export function useInsets(editor: Editor | undefined, insets: Inset[] | undefined): void {
  useEffect(() => {
    if (!editor || !insets?.length) return;
    let ids: string[] = [];
    const show = (wanted: Inset[]): void =>
      editor.changeViewZones((zones) => {
        for (const id of ids) zones.removeZone(id);
        ids = wanted.map((inset) => zones.addZone(zoneFor(editor, inset)));
      });
    show(insets);
    // Their heights depend on the type size and on where they wrap.
    const changes = editor.onDidChangeConfiguration((change) => {
      const { fontInfo, wrappingInfo } = monaco.editor.EditorOption;
      if (change.hasChanged(fontInfo) || change.hasChanged(wrappingInfo)) show(insets);
    });
    return () => {
      changes.dispose();
      show([]);
    };
  }, [editor, insets]);
}
