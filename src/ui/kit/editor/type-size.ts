import { useEffect } from "react";
import { restrictionsAtom } from "../../workspace/restrictions";
import { useValue } from "../app";
import type { Editor } from "./monaco";

const USUAL = { fontSize: 13, lineHeight: 21 };
const AT_A_PROJECTOR = { fontSize: 19, lineHeight: 27 };

/** Monaco sizes its text in pixels, so it does not grow with the rest of the page. */
export function useTypeSize(editor?: Editor): typeof USUAL {
  const size = useValue(restrictionsAtom, ({ presenting }) => (presenting ? AT_A_PROJECTOR : USUAL));
  useEffect(() => editor?.updateOptions(size), [editor, size]);
  return size;
}
