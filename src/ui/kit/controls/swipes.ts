/**
 * An editor or a canvas takes every touch, and on a phone they fill the screen. This lets the page
 * scroll under a vertical swipe for which `hasUse` says no. It gives whether the last swipe was the page's.
 */
export function shareSwipes(
  element: HTMLElement,
  hasUse: (towards: "top" | "bottom") => boolean,
): () => boolean {
  let start: Touch | undefined;
  let isPages = false;

  const onStart = (event: TouchEvent): void => {
    isPages = false;
    start = event.touches.length === 1 ? event.touches[0] : undefined;
    // Monaco would cancel the touch here, before its direction is known.
    event.preventDefault = () => {};
  };

  const onMove = (event: TouchEvent): void => {
    const [touch] = event.touches;
    if (start && touch) {
      const [across, down] = [touch.clientX - start.clientX, touch.clientY - start.clientY];
      const canScroll = document.documentElement.scrollHeight > innerHeight;
      isPages = canScroll && Math.abs(down) > Math.abs(across) && !hasUse(down > 0 ? "top" : "bottom");
      start = undefined;
      if (isPages) event.target?.dispatchEvent(new Event("touchcancel", { bubbles: true }));
    }
    if (isPages) event.stopPropagation();
  };

  element.addEventListener("touchstart", onStart, { capture: true, passive: true });
  element.addEventListener("touchmove", onMove, { capture: true, passive: true });
  return () => isPages;
}
