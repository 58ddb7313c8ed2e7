import pythonUrl from "../../../grammars/tree-sitter-python.wasm?url";
import runtimeUrl from "../../../grammars/web-tree-sitter.wasm?url";
import { createParser, type ParsePython } from "../../paths/syntax/parser";

let loaded: ParsePython | undefined;

async function download(url: string): Promise<Uint8Array> {
  const response = await fetch(url);
  if (!response.ok) throw new Error(`the parser gave status ${response.status}.`);
  return new Uint8Array(await response.arrayBuffer());
}

export async function loadParser(): Promise<void> {
  const [runtime, python] = await Promise.all([download(runtimeUrl), download(pythonUrl)]);
  loaded = await createParser({ runtime, python });
}

export const parse: ParsePython = (text, earlier) => {
  if (!loaded) throw new Error("The parser has not loaded.");
  return loaded(text, earlier);
};
