import { useEffect } from "react";
import { useRestrictions } from "../state/restrictions";
import type { Editor } from "./monaco";

const USUAL = { fontSize: 13, lineHeight: 21 };
const AT_A_PROJECTOR = { fontSize: 19, lineHeight: 27 };

/** Monaco sizes its text in pixels, so it does not grow with the rest of the page. */
export function useTypeSize(editor: Editor | undefined): void {
  const presenting = useRestrictions((restrictions) => restrictions.presenting);
  useEffect(() => editor?.updateOptions(presenting ? AT_A_PROJECTOR : USUAL), [editor, presenting]);
}
