import type { editor } from "monaco-editor/editor";
import { shareSwipes } from "../controls/swipes";

/** Past the end of its text, an editor lets the page scroll. */
export function scrollPageFrom(created: editor.ICodeEditor): void {
  const element = created.getContainerDomNode();
  const wasPages = shareSwipes(element, (towards) =>
    towards === "top"
      ? created.getScrollTop() > 0
      : created.getScrollTop() + created.getLayoutInfo().height < created.getScrollHeight() - 1,
  );
  // Monaco saw no move, and would take the swipe for a tap and bring up the keyboard.
  element.addEventListener("-monaco-gesturetap", (event) => wasPages() && event.stopPropagation(), true);
}
