// Completion, hovers and going to a definition, in Monaco's terms.

import "monaco-editor/features/snippet/register";
// The feature of this name registers only inline suggestions.
import "monaco-editor/editor/contrib/suggest/browser/suggestController";
import { escapeMarkdown } from "../../../base/text/escapes";
import { type Editor, monaco } from "./monaco";
import { bringUpToDate } from "./text-edits";

interface Described {
  name: string;
  kind: keyof typeof KINDS;
  signature: string;
  doc?: string;
  needsImport?: string;
}

/** What knows a text's language. Each offset is into the text as it now is. */
export interface Assistant {
  complete(offset: number): Described[];
  describe(offset: number): Described | undefined;
  withImport(text: string, statement: string): string;
  goToDefinition(offset: number): void;
}

const { CompletionItemKind: Kind } = monaco.languages;
const KINDS = {
  function: Kind.Function,
  class: Kind.Class,
  variable: Kind.Variable,
  parameter: Kind.Property,
  module: Kind.Module,
  keyword: Kind.Keyword,
};

const DETAIL_LENGTH = 28;
const ADD_IMPORT = "pathwise.addImport";
const assistants = new WeakMap<Editor, () => Assistant | undefined>();

function shortened(text: string): string {
  return text.length > DETAIL_LENGTH ? `${text.slice(0, DETAIL_LENGTH)}…` : text;
}

function editorOf(model: monaco.editor.ITextModel): Editor | undefined {
  return monaco.editor.getEditors().find((each) => each.getModel() === model) as Editor | undefined;
}

function assistantOf(model: monaco.editor.ITextModel): Assistant | undefined {
  const editor = editorOf(model);
  return editor && assistants.get(editor)?.();
}

export function startAssistance(): void {
  monaco.editor.registerCommand(ADD_IMPORT, (_, model: monaco.editor.ITextModel, statement: string) =>
    bringUpToDate(model, assistantOf(model)?.withImport(model.getValue(), statement) ?? model.getValue()),
  );
  monaco.languages.registerCompletionItemProvider("python", {
    triggerCharacters: ["."],
    provideCompletionItems(model, position) {
      const { startColumn } = model.getWordUntilPosition(position);
      const range = monaco.Range.fromPositions(position.with(undefined, startColumn), position);
      const offered = assistantOf(model)?.complete(model.getOffsetAt(position)) ?? [];
      const suggestions = offered.map(({ name, kind, signature, doc, needsImport }, index) => ({
        label: name,
        kind: KINDS[kind],
        // A longer detail would squeeze the name out of its row.
        detail: shortened(signature.replace(/^(async )?(def |class )?[\w=]+/, "")),
        documentation: [signature, doc].filter(Boolean).join("\n\n"),
        insertText: name,
        sortText: String(index).padStart(5, "0"),
        range,
        command: needsImport
          ? { id: ADD_IMPORT, title: needsImport, arguments: [model, needsImport] }
          : undefined,
      }));
      // Monaco's own looser matching would offer, and Enter would take, a name that was never meant.
      return { suggestions, incomplete: true };
    },
  });
  monaco.languages.registerHoverProvider("python", {
    provideHover(model, position) {
      const { signature, doc } = assistantOf(model)?.describe(model.getOffsetAt(position)) ?? {};
      if (!signature) return undefined;
      const code = `~~~~~~python\n${signature.replaceAll("\n", " ")}\n~~~~~~`;
      return { contents: [{ value: code }, ...(doc ? [{ value: escapeMarkdown(doc) }] : [])] };
    },
  });
}

/** F12, or a click with Ctrl or Cmd, goes to a definition. That may lie in a file for which Monaco has no model. */
export function assist(editor: Editor, assistant: () => Assistant | undefined): void {
  assistants.set(editor, assistant);
  const go = (position: monaco.IPosition | null): void => {
    const model = editor.getModel();
    const word = position && model?.getWordAtPosition(position);
    if (model && word)
      assistant()?.goToDefinition(model.getOffsetAt({ ...position, column: word.startColumn }));
  };
  editor.onKeyDown((event) => {
    if (event.keyCode !== monaco.KeyCode.F12) return;
    event.preventDefault();
    go(editor.getPosition());
  });
  editor.onMouseUp(({ event, target }) => (event.ctrlKey || event.metaKey) && go(target.position));
}
