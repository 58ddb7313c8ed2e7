// Monaco gives types only for the module that would load this one lazily.
declare module "monaco-editor/languages/definitions/python/python" {
  import type { languages } from "monaco-editor/editor";

  export const conf: languages.LanguageConfiguration;
  export const language: languages.IMonarchLanguage;
}
