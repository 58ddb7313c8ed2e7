import { expect } from "@playwright/test";
import { NetsPage } from "./nets-page";
import { test, withoutPython } from "./support/app";
import { expectAccessible } from "./support/axe";

// Tokens are seen to travel.
test.use({ reducedMotion: "no-preference" });

test("a net is drawn from nothing, played, analysed and shared", async ({ app, page, browser }) => {
  await withoutPython(page);
  const nets = new NetsPage(app);
  const { keyboard } = page;
  await app.open();
  await app.button("Nets").click();
  await app.button("New net").click();
  const [ready, work, done, retry, quit, gone] = await Promise.all(
    [
      [100, 200],
      [240, 120],
      [380, 200],
      [240, 280],
      [500, 200],
      [620, 200],
    ].map(([x, y]) => nets.spot(x, y)),
  );

  await test.step("draw", async () => {
    await nets.click(ready);
    await app.button("Transition").click();
    await nets.click(work);
    await app.button("Arc").click();
    await nets.drag(ready, work);
    for (const [from, to] of [
      [work, done],
      [done, retry],
      [retry, ready],
      [done, quit],
    ])
      await nets.drag(from, to);
    await nets.click(quit);
    await nets.click(gone);
    await nets.drag(ready, done);
    await expect(nets.status("Hint")).toContainText("never two places");
    await app.button("Token").click();
    await nets.click(ready);
    await app.button("Select").click();
    await page.mouse.dblclick(...quit);
    await page.getByRole("dialog", { name: "Rename t3" }).getByLabel("Name").fill("quit");
    await keyboard.press("Enter");
    await nets.click(ready);
    await nets.field("Name").fill("ready");
    await keyboard.press("Enter");
    expect(await nets.text()).toContain(
      "place ready = 1\nplace p2\nplace p3\n\ntransition t1\n  input ready\n  output p2\n\n" +
        "transition t2\n  input p2\n  output ready\n\ntransition quit\n  input p2\n  output p3\n",
    );
  });

  await test.step("select many, drag, copy, paste, delete and undo", async () => {
    const before = await nets.text();
    await nets.drag(await nets.spot(450, 150), await nets.spot(680, 260));
    await expect(nets.items("Selected")).toHaveText(["p3", "quit"]);
    await nets.drag(quit, [quit[0], quit[1] + 60]);
    await keyboard.press("ControlOrMeta+c");
    await expect.poll(() => page.evaluate(() => navigator.clipboard.readText())).toContain("transition quit");
    await keyboard.press("ControlOrMeta+v");
    await nets.expectSize(4, 4);
    const pasted = await nets.text();
    expect(pasted).toContain("transition quit2\n  output p4\n");
    expect(pasted).toContain("p3 at (620, 260)");
    await nets.canvas.press("Delete");
    await nets.expectSize(3, 3);
    await keyboard.press("ControlOrMeta+z");
    await nets.expectSize(4, 4);
    for (const button of ["Redo", "Undo", "Undo", "Undo"]) await app.button(button).click();
    expect(await nets.text()).toBe(before);
  });

  await test.step("a mistake shows at its element, and half-typed text outlasts a reload", async () => {
    await nets.click(await nets.at("quit"));
    await nets.field("Guard").fill("tired");
    await expect(nets.field("Guard")).toHaveAccessibleDescription(/tired/);
    await expect(page.locator(".net-badge.wrong")).toHaveCount(1);
    await nets.field("Guard").fill("");
    await nets.append("pla");
    await expect(page.getByText("Last good net")).toBeVisible();
    await page.reload();
    await nets.append("ce spare = 2");
    await nets.expectSize(4, 3);
    await expect(nets.items("Marking")).toHaveText(["ready 1", "spare 2"]);
  });

  await test.step("fire, step back and branch", async () => {
    await nets.click(await nets.at("quit"));
    await expect(page.getByRole("dialog", { name: "What quit lacks" })).toContainText("p2 has no tokens");
    await keyboard.press("Escape");
    await nets.click(await nets.at("t1"));
    await nets.click(await nets.at("t2"));
    await expect(nets.items("Steps")).toHaveText(["start", "1 t1", "2 t2"]);
    await app.button("Step back").click();
    await app.button("Fire quit").click();
    await expect(nets.status("Run")).toContainText("Deadlock");
    await expect(page.getByLabel("Run on show").getByRole("option")).toHaveText([
      "Run 1, 2 steps",
      "Run 2, 2 steps",
    ]);
    await app.button("New run").click();
    await page.getByLabel("Speed").selectOption("20");
    await app.button("Play").click();
    await expect(nets.items("Steps").last()).toContainText("quit");
  });

  await test.step("find the deadlock, and load a state from the graph", async () => {
    await nets.analyse();
    await expect(nets.status("Analysis")).toHaveText("3 states, 3 edges complete");
    await expect(nets.items("Deadlocks")).toContainText(["After 2 steps"]);
    await page.getByRole("tab", { name: "Reachability graph" }).click();
    await nets.click(await nets.at("p2, spare: 2", page.locator(".net-states")));
    await expect(nets.status("Run")).toHaveText("Step 1 of 1");
    await app.button("Replay: Deadlock 1").click();
    await expect(nets.status("Run")).toHaveText(/Deadlock\s*Step 2 of 2/);
  });

  await test.step("axe finds nothing serious in either theme", async () => {
    await expectAccessible(page, "net-analysis");
    for (const name of ["Inspector", "Run"]) await page.getByRole("tab", { name, exact: true }).click();
    await nets.items("Places").first().getByRole("button").click();
    await expectAccessible(page, "net-inspector");
  });

  await test.step("export", async () => {
    expect((await nets.export("SVG")).toString()).toContain(">quit</text>");
    const png = await nets.export("PNG");
    expect(png.subarray(1, 4).toString()).toBe("PNG");
    expect(png.readUInt32BE(16)).toBeGreaterThan(1500);
    expect((await nets.export("PNML")).toString().match(/<arc /g)).toHaveLength(6);
  });

  await test.step("a colleague on a phone sees the same marking", async () => {
    const phone = await browser.newPage({
      viewport: { width: 390, height: 800 },
      hasTouch: true,
      reducedMotion: "reduce",
    });
    await withoutPython(phone);
    await phone.goto(await app.share());
    const theirs = new NetsPage({
      page: phone,
      button: (name) => phone.getByRole("button", { name, exact: true }),
    });
    await theirs.app.button("Runs").tap();
    await expect(theirs.status("Run")).toHaveText(/Deadlock\s*Step 2 of 2/);
    expect(await phone.evaluate(() => document.documentElement.scrollWidth)).toBeLessThanOrEqual(390);
    await theirs.app.button("Back to the start").tap();
    await theirs.app.button("Net").tap();
    await expect(async () => {
      await phone.touchscreen.tap(...(await theirs.at("t1")));
      await expect(phone.locator("[aria-label=Run][role=status]")).toContainText("Step 1", { timeout: 2000 });
    }).toPass();
    expect(await phone.locator(".net-traveller").count()).toBe(0);
    await theirs.app.button("Runs").tap();
    await expect(theirs.items("Marking")).toHaveText(["p2 1", "spare 2"]);
    await phone.close();
  });
});

/** Independent switches, with no coordinates: 2 ** count states. */
function switches(count: number): string {
  const parts = Array.from({ length: count }, (_, n) => [
    `<place id="off${n}"><initialMarking><text>1</text></initialMarking></place><place id="on${n}"/><transition id="flip${n}"/>`,
    `<arc id="a${n}" source="off${n}" target="flip${n}"/><arc id="b${n}" source="flip${n}" target="on${n}"/>`,
  ]);
  return `<pnml><net id="switches">${parts.flat().join("")}</net></pnml>`;
}

test("tokens with values, files, and a search that is stopped", async ({ app, page }) => {
  await withoutPython(page);
  const nets = new NetsPage(app);
  await app.open();

  await test.step("a choice of bindings, and a token that travels with its value", async () => {
    await app.choose("Examples", /Coloured philosophers/);
    await page.getByLabel("Speed").selectOption("0.5");
    await nets.click(await nets.at("left"));
    const bindings = page.getByRole("dialog", { name: "Bindings of left" }).getByRole("button");
    await expect(bindings).toHaveCount(5);
    const seen = page.evaluate(
      () =>
        new Promise((resolve) =>
          new MutationObserver(() => {
            const flying = [...document.querySelectorAll(".net-traveller")];
            if (flying.length > 0)
              resolve(flying.map((each) => [each.textContent, each.getAnimations().length]));
          }).observe(document.body, { childList: true, subtree: true }),
        ),
    );
    await bindings.filter({ hasText: "p=3" }).click();
    expect(await seen).toEqual([
      ["3", 1],
      ["3", 1],
      ["3", 1],
    ]);
    await expect(nets.items("Marking")).toHaveText(["thinking 0, 1, 2, 4", "hungry 3", "forks 0, 1, 2, 4"]);
  });

  await test.step("a bad file leaves the open net alone", async () => {
    for (const [name, content, message] of [
      ["cut.pnml", switches(2).slice(0, 90), /cut\.pnml cannot be opened/],
      ["dangling.pnml", switches(1).replace('target="on0"', 'target="nowhere"'), /nowhere/],
      ["typo.net", "place a: int = 'one'\n", /typo\.net, line 1/],
    ] as const) {
      await app.drop({ [name]: content });
      await expect(app.error).toContainText(message);
      await nets.expectSize(4, 3);
    }
  });

  await test.step("a large file is laid out, and what it loses is named", async () => {
    await app.drop({
      "switches.pnml": switches(30).replace("</pnml>", '<net id="second"><place id="x"/></net></pnml>'),
    });
    await nets.expectSize(60, 30);
    await expect(page.getByText(/^switches\.pnml: /)).toBeVisible();
    await expect(page.getByText("Laying out")).toBeHidden();
    const [off, flip, on] = [await nets.at("off7"), await nets.at("flip7"), await nets.at("on7")];
    expect([0, 1].some((axis) => off[axis] < flip[axis] && flip[axis] < on[axis])).toBe(true);
    await expect(page.getByLabel("Open net").getByRole("option")).toHaveCount(2);
  });

  await test.step("Stop keeps what was found, and says that it is not all", async () => {
    await page.getByRole("tab", { name: "Analysis" }).click();
    await page.getByLabel("Limit").selectOption("5000000");
    await nets.analyse();
    await expect(page.getByText(/states so far/)).toBeVisible();
    await app.button("Stop").click();
    await expect(nets.status("Analysis")).toContainText("incomplete The search was stopped.");
  });
});
