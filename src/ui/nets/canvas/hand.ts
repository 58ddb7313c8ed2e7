import type { Core } from "cytoscape";

let lastPressed: EventTarget | null = null;

for (const type of ["pointerdown", "keydown"])
  addEventListener(
    type,
    (event) => {
      lastPressed = type === "pointerdown" ? event.target : null;
    },
    true,
  );

/** Whether the user's last act was to point into this picture, which then must not slip from under them. */
export function isInHand(view: Core): boolean {
  const isWithin = lastPressed instanceof Element && view.container()?.parentElement?.contains(lastPressed);
  return isWithin === true;
}
