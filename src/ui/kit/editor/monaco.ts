import * as monaco from "monaco-editor/editor";
import EditorWorker from "monaco-editor/editor/editor.worker?worker";
import type { App } from "../app";
import "monaco-editor/features/bracketMatching/register";
import "monaco-editor/features/clipboard/register";
import "monaco-editor/features/codicon/register";
import "monaco-editor/features/comment/register";
import "monaco-editor/features/find/register";
import "monaco-editor/features/hover/register";
import "monaco-editor/features/linesOperations/register";
import "monaco-editor/features/placeholderText/register";
import "monaco-editor/features/readOnlyMessage/register";
import "monaco-editor/features/toggleTabFocusMode/register";
import "monaco-editor/features/wordOperations/register";
import "monaco-editor/languages/definitions/rust/register";
import * as python from "monaco-editor/languages/definitions/python/python";
import { isDarkAtom, token } from "../theme";
import { scrollPageFrom } from "./touch";

export { monaco };
export type Editor = monaco.editor.IStandaloneCodeEditor;
export type Decoration = monaco.editor.IModelDeltaDecoration;

/** A language of our own, as data, so that its owner need not load Monaco. */
export interface OwnLanguage {
  id: string;
  configuration: monaco.languages.LanguageConfiguration;
  tokens: monaco.languages.IMonarchLanguage;
  tabSize?: number;
}

export type Language = "python" | "rust" | "plaintext" | OwnLanguage;

function register({ id, configuration, tokens }: OwnLanguage): void {
  if (monaco.languages.getLanguages().some((each) => each.id === id)) return;
  monaco.languages.register({ id });
  monaco.languages.setLanguageConfiguration(id, configuration);
  monaco.languages.setMonarchTokensProvider(id, tokens);
}

/** Only a data file keeps Windows line ends. */
export function modelFor(text: string, language: Language): monaco.editor.ITextModel {
  const isOwn = typeof language !== "string";
  if (isOwn) register(language);
  const model = monaco.editor.createModel(text, isOwn ? language.id : language);
  const { CRLF, LF } = monaco.editor.EndOfLineSequence;
  model.setEOL(language === "plaintext" && text.includes("\r\n") ? CRLF : LF);
  if (isOwn)
    model.updateOptions({ tabSize: language.tabSize, indentSize: language.tabSize, insertSpaces: true });
  return model;
}

/** Monaco tokenizes when the page is idle, and applies no rule of indentation in a line that it has not reached. */
function tokenizeBeforeEnter(editor: monaco.editor.ICodeEditor): void {
  editor.onKeyDown(({ keyCode }) => {
    if (keyCode !== monaco.KeyCode.Enter) return;
    // It has no public way to ask for this.
    const model = editor.getModel() as { tokenization?: { forceTokenization?(line: number): void } } | null;
    const lines = editor.getSelections()?.map(({ startLineNumber }) => startLineNumber) ?? [];
    for (const line of lines) model?.tokenization?.forceTokenization?.(line);
  });
}

function applyTheme(app: App): void {
  const colour = (name: string): string => token(name).slice(1);
  monaco.editor.defineTheme("pathwise", {
    base: app.get(isDarkAtom) ? "vs-dark" : "vs",
    inherit: true,
    rules: [
      { token: "keyword", foreground: colour("code-keyword") },
      { token: "string", foreground: colour("code-string") },
      { token: "number", foreground: colour("code-number") },
      { token: "comment", foreground: colour("muted") },
      { token: "tag", foreground: colour("code-number") },
    ],
    colors: {
      "editor.background": token("surface"),
      "editor.foreground": token("text"),
      // The dark theme's own is too light for keywords to be read on it.
      ...(app.get(isDarkAtom) && { "editor.selectionBackground": "#2c3466" }),
      "editorLineNumber.foreground": token("muted"),
      "editorLineNumber.dimmedForeground": token("muted"),
      "editorLineNumber.activeForeground": token("text"),
      "editor.placeholder.foreground": token("muted"),
      "editorHoverWidget.background": token("surface"),
      "editorHoverWidget.border": token("border-strong"),
      ...Object.fromEntries(
        [1, 2, 3].map((level) => [`editorBracketHighlight.foreground${level}`, token("text")]),
      ),
      focusBorder: "#00000000",
    },
  });
  monaco.editor.setTheme("pathwise");
}

export function startMonaco(app: App): void {
  globalThis.MonacoEnvironment = { getWorker: () => new EditorWorker() };
  monaco.editor.onDidCreateEditor(scrollPageFrom);
  monaco.editor.onDidCreateEditor(tokenizeBeforeEnter);
  // Monaco's own registration fetches these later, and Enter would not indent until then.
  register({ id: "python", configuration: python.conf, tokens: python.language });
  applyTheme(app);
  app.watch(isDarkAtom, () => applyTheme(app));
}

export const EDITOR_OPTIONS: monaco.editor.IStandaloneEditorConstructionOptions = {
  // Enter starts a new line when the word is whole already.
  acceptSuggestionOnEnter: "smart",
  quickSuggestions: { other: "on", comments: "off", strings: "off" },
  wordBasedSuggestions: "off",
  automaticLayout: true,
  // Each blink repaints, which alone is over a hundredth of a core.
  cursorBlinking: "solid",
  editContext: false,
  fixedOverflowWidgets: true,
  lineNumbersMinChars: 3,
  minimap: { enabled: false },
  overviewRulerBorder: false,
  hideCursorInOverviewRuler: true,
  padding: { top: 10, bottom: 10 },
  renderLineHighlight: "none",
  scrollBeyondLastLine: false,
  // The panes are narrow, and why a branch was missed is said at the end of its line.
  wordWrap: "on",
  wrappingIndent: "indent",
  scrollbar: {
    // Otherwise nothing shows that the text goes on.
    vertical: "visible",
    verticalScrollbarSize: 10,
    horizontalScrollbarSize: 10,
    useShadows: false,
    alwaysConsumeMouseWheel: false,
  },
};
