import "./panes.css";
import { Maximize2, Minimize2 } from "lucide-react";
import { type ReactNode, useEffect, useRef, useState } from "react";
import { useApp } from "../app";
import { IconButton } from "../controls/Button";
import { messagesAtom } from "../messages";
import { useIsNarrow } from "../narrow";

/** Lets the pane whose bar it is in fill the window. The others stay mounted, and keep their scroll and zoom. */
export function FillButton(): ReactNode {
  const app = useApp();
  const button = useRef<HTMLButtonElement>(null);
  const [isWanted, setWanted] = useState(false);
  const isNarrow = useIsNarrow();
  const fills = isWanted && !isNarrow;

  useEffect(() => {
    const pane = button.current?.closest(".pane");
    if (!fills || !pane) return;
    pane.toggleAttribute("data-fills", true);
    const onKey = ({ key, defaultPrevented }: KeyboardEvent): void => {
      if (key === "Escape" && !defaultPrevented) setWanted(false);
    };
    addEventListener("keydown", onKey);
    // An error must not lie hidden behind it.
    const unwatch = app.watch(messagesAtom, ({ error }) => {
      if (error && !pane.querySelector(".messages")) setWanted(false);
    });
    return () => {
      pane.toggleAttribute("data-fills", false);
      removeEventListener("keydown", onKey);
      unwatch();
    };
  }, [fills]);

  if (isNarrow) return null;
  return (
    <IconButton
      ref={button}
      className="button quiet icon fill-button"
      label={fills ? "Show all panes again" : "Fill the window"}
      onClick={() => setWanted(!fills)}
    >
      {fills ? <Minimize2 /> : <Maximize2 />}
    </IconButton>
  );
}
