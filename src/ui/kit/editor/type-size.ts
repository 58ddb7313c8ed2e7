import { useEffect } from "react";
import { restrictionsAtom } from "../../workspace/restrictions";
import { useValue } from "../app";
import type { Editor } from "./monaco";

/** Monaco sizes its text in pixels, so it does not grow with the rest of the page at a projector. */
export function typeSize(isLarge: boolean): { fontSize: number; lineHeight: number } {
  return isLarge ? { fontSize: 19, lineHeight: 27 } : { fontSize: 13, lineHeight: 21 };
}

export function useTypeSize(editor?: Editor): void {
  const isLarge = useValue(restrictionsAtom, ({ presenting }) => presenting);
  useEffect(() => editor?.updateOptions(typeSize(isLarge)), [editor, isLarge]);
}
