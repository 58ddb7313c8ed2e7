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

/** Breaks the parts into rows as the editor does: at a space where there is one, and with a hanging indent. */
function wrapped(parts: Inset["parts"], columns: number): string[] {
  const letters = parts.join("").split("");
  const indentation = Math.min(columns / 2, parts[0].search(/\S|$/) + 4);
  let [rowStart, room] = [0, columns];
  for (let at = 0; at < letters.length; at++) {
    if (letters[at] === "\n") [rowStart, room] = [at + 1, columns];
    if (at - rowStart < room) continue;
    const afterSpace = letters.lastIndexOf(" ", at - 1) + 1;
    rowStart = afterSpace > rowStart + room / 2 ? afterSpace : at;
    letters[rowStart - 1] += `\n${" ".repeat(indentation)}`;
    room = columns - indentation;
  }
  return parts.map(({ length }) => letters.splice(0, length).join(""));
}

function zoneFor(editor: Editor, { afterLine, parts, sign }: Inset): monaco.editor.IViewZone {
  const [head = "", marked = "", tail = ""] = wrapped(
    parts,
    Math.max(10, editor.getLayoutInfo().viewportColumn),
  );
  const mark = document.createElement("mark");
  mark.append(marked);
  return {
    afterLineNumber: afterLine,
    heightInLines: (head + marked + tail).split("\n").length,
    domNode: element("inset", editor, head, mark, tail),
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
