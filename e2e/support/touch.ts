import type { Locator, Page } from "@playwright/test";

/** In CSS pixels. A control within a line of text or a table needs only WCAG's 24. */
const FINGER = 40;

/** What would trouble a finger: sideways scrolling, a control cut off or too small, a field that makes iOS zoom. */
export function touchFindings(page: Page): Promise<string[]> {
  return page.evaluate(
    ([finger = 0, screen = 0]) => {
      const findings = new Set<string>();
      const { scrollWidth } = document.documentElement;
      if (scrollWidth > screen) findings.add(`the page is ${scrollWidth} wide`);
      const controls = document.querySelectorAll<HTMLElement>(
        "button, a[href], select, input, textarea, summary, [role=menuitem]",
      );
      for (const control of controls) {
        if (!control.checkVisibility() || control.closest(".monaco-editor, [aria-hidden=true]")) continue;
        const name = `${control.localName}.${control.className} "${(control.ariaLabel ?? control.textContent).trim().slice(0, 24)}"`;
        const isStretched = getComputedStyle(control, "::after").position === "absolute";
        const target = (isStretched ? control.offsetParent : control.closest("label.check")) ?? control;
        const { left, right, width, height } = target.getBoundingClientRect();
        const least = control.matches(".text-link, .explained-term, .badge, a:not(.button), table *")
          ? 24
          : finger;
        if (Math.min(width, height) < least - 0.5)
          findings.add(`${name} is ${Math.round(width)} by ${Math.round(height)}`);

        let canScrollToIt = false;
        for (let box = control.parentElement; box && box !== document.body; box = box.parentElement)
          canScrollToIt ||=
            /auto|scroll/.test(getComputedStyle(box).overflowX) && box.scrollWidth > box.clientWidth;
        if (
          (left < -0.5 || right > screen + 0.5) &&
          !(canScrollToIt && control.closest("table, .tabs, .exchange-picker, .race-graph"))
        )
          findings.add(`${name} is cut off`);

        const takesText = control.matches("textarea, input:not([type=checkbox], [type=radio], [type=range])");
        if (takesText && Number.parseFloat(getComputedStyle(control).fontSize) < 16)
          findings.add(`${name} has small type`);
      }
      return [...findings];
    },
    [FINGER, page.viewportSize()?.width],
  );
}

/** Drags a finger upwards over an element, `inset` from its left edge, and gives how far the page scrolled. */
export async function swipeUp(over: Locator, inset = 120): Promise<number> {
  const page = over.page();
  await over.evaluate((element) => element.scrollIntoView({ block: "center" }));
  const { x = 0, y = 0, height = 0 } = (await over.boundingBox()) ?? {};
  const before = await page.evaluate(() => scrollY);
  const session = await page.context().newCDPSession(page);
  // By its timestamps the finger is slow, so that no fling follows and swallows the next tap.
  const start = Date.now() / 1000;
  for (const [step, type] of (
    ["touchStart", "touchMove", "touchMove", "touchMove", "touchEnd"] as const
  ).entries()) {
    const touchPoints = type === "touchEnd" ? [] : [{ x: x + inset, y: y + height / 2 + 50 - 30 * step }];
    await session.send("Input.dispatchTouchEvent", { type, touchPoints, timestamp: start - 4 + step });
  }
  await page.evaluate(
    () => new Promise((resolve) => requestAnimationFrame(() => requestAnimationFrame(resolve))),
  );
  return (await page.evaluate(() => scrollY)) - before;
}

/** A screen at a time, since a picture of the whole page ends the emulation of touch. */
export async function photograph(page: Page, name: string): Promise<void> {
  const isOverlaid = (await page.locator(".floating").count()) > 0;
  const tops = await page.evaluate(() => {
    const step = innerHeight - 100;
    return Array.from(
      { length: Math.ceil((document.documentElement.scrollHeight - 100) / step) },
      (_, index) => index * step,
    );
  });
  for (const [index, top] of (isOverlaid ? [0] : tops).entries()) {
    await page.evaluate((y) => scrollTo(0, y), top);
    await page.screenshot({ path: `test-results/pictures/phone-${name}-${index}.png` });
  }
}
