import { readFileSync } from "node:fs";
import { expect, type Locator, type Page } from "@playwright/test";
import { type App, status } from "./support/app";

type Point = [x: number, y: number];

/** The Nets view. Nodes are found by their labels, as a user finds them. */
export class NetsPage {
  readonly page: Page;

  constructor(readonly app: Pick<App, "page" | "button">) {
    this.page = app.page;
  }

  get canvas(): Locator {
    return this.page.getByRole("application", { name: /^Net with/ });
  }
  status(name: "Run" | "Analysis" | "Hint"): Locator {
    return status(this.page, name);
  }
  items(list: string): Locator {
    return this.page.getByRole("list", { name: list, exact: true }).getByRole("listitem");
  }
  field(name: string): Locator {
    return this.page.getByRole("group", { name: "Properties" }).getByLabel(name, { exact: true });
  }

  async expectSize(places: number, transitions: number): Promise<void> {
    await expect(this.canvas).toHaveAccessibleName(
      new RegExp(`^Net with ${places} places? and ${transitions} transition`),
    );
  }

  /** A point of the canvas, on the page. */
  async spot(x: number, y: number): Promise<Point> {
    const box = await this.canvas.boundingBox();
    return [box.x + x, box.y + y];
  }

  /** The middle of a label. That of a transition or a state is the node's own. */
  async at(label: string, within = this.page.locator(".net-pane .net-layer")): Promise<Point> {
    const text = within.getByText(label, { exact: true });
    // This also waits until it has stopped moving.
    await text.scrollIntoViewIfNeeded();
    const box = await text.boundingBox();
    return [box.x + box.width / 2, box.y + box.height / 2];
  }

  async click(point: Point): Promise<void> {
    await this.page.mouse.click(...point);
  }

  async drag(from: Point, to: Point): Promise<void> {
    await this.page.mouse.move(...from);
    await this.page.mouse.down();
    await this.page.mouse.move(...to, { steps: 3 });
    await this.page.mouse.up();
  }

  async append(text: string): Promise<void> {
    await this.page.getByRole("textbox", { name: "Net text" }).focus();
    await this.page.keyboard.press("ControlOrMeta+End");
    await this.page.keyboard.insertText(text);
  }

  async text(): Promise<string> {
    return (await this.export("Text")).toString();
  }

  async export(format: string): Promise<Buffer> {
    await this.app.button("Export").click();
    const [download] = await Promise.all([
      this.page.waitForEvent("download"),
      this.page.getByRole("menuitem", { name: new RegExp(`^${format}`) }).click(),
    ]);
    return readFileSync(await download.path());
  }

  async analyse(): Promise<void> {
    await this.page.getByRole("tab", { name: "Analysis" }).click();
    await this.app.button("Analyse").first().click();
  }
}
