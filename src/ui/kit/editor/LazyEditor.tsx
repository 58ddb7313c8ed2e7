import "./editor.css";
import { atom } from "jotai/vanilla";
import type { ReactNode } from "react";
import { type App, useValue } from "../app";
import { showError } from "../messages";
import type { EditorProps, MonacoEditor } from "./MonacoEditor";
import { typeSize } from "./type-size";

const PREVIEW_LINES = 80;
/** A line above this one is in view without scrolling. */
const LINES_IN_VIEW = 12;

const loadedAtom = atom<typeof MonacoEditor | undefined>(undefined);

/** Monaco is larger than all the rest of the page, so it is fetched only when this is called. */
export async function loadMonaco(app: App): Promise<void> {
  try {
    const { MonacoEditor } = await import("./MonacoEditor");
    app.set(loadedAtom, () => MonacoEditor);
  } catch {
    showError(app, "The editor could not be loaded. Check the connection, and reload the page.");
  }
}

/** The text where Monaco will put it. */
function Preview({ text, placeholder, reveal, isLarge }: EditorProps): ReactNode {
  const { fontSize, lineHeight } = typeSize(isLarge);
  const first = reveal && reveal.line > LINES_IN_VIEW ? reveal.line - 1 : 1;
  const lines = text.split("\n", first - 1 + PREVIEW_LINES).slice(first - 1);
  return (
    <div className="code-editor code-preview" style={{ fontSize, lineHeight: `${lineHeight}px` }} aria-busy>
      {lines.map((line, index) => (
        // biome-ignore lint/suspicious/noArrayIndexKey: a line is known by its number
        <div key={index} data-line={first + index}>
          {text ? line : <span>{placeholder}</span>}
        </div>
      ))}
    </div>
  );
}

export function LazyEditor(props: EditorProps): ReactNode {
  const Editor = useValue(loadedAtom) ?? Preview;
  return <Editor {...props} />;
}
