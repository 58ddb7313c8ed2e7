// Runs in the page before its own code, and times it from outside: the product has no hooks for this.

import type { Core } from "cytoscape";

/** A runtime's channel, with the moments at which it was opened and said things. */
interface Channel {
  opened: number;
  heard: { kind: string; text: string; time: number }[];
}

const TIMEOUT_MS = 120_000;

const channels: Channel[] = [];

globalThis.MessageChannel = class extends MessageChannel {
  constructor() {
    super();
    const channel: Channel = { opened: performance.now(), heard: [] };
    this.port1.addEventListener("message", ({ data }) => {
      if (!data?.kind) return;
      if (channel.heard.length === 0) channels.push(channel);
      // Only a few, so that watching adds nothing to the memory that is measured.
      channel.heard.splice(1, channel.heard.length - 4);
      channel.heard.push({ kind: data.kind, text: data.text.slice(0, 40), time: performance.now() });
    });
  }
};

function until<T>(find: () => T | undefined | null | false): Promise<T> {
  const end = performance.now() + TIMEOUT_MS;
  return new Promise((resolve, reject) => {
    const look = (): void => {
      const found = find();
      if (found) resolve(found);
      else if (performance.now() > end) reject(new Error(`Waited in vain for ${find}`));
      else setTimeout(look, 4);
    };
    look();
  });
}

function canvas(): Core | undefined {
  return Object(document.querySelector(".graph-canvas"))._cyreg?.cy;
}

function button(name: string): HTMLButtonElement | undefined {
  const buttons = [...document.querySelectorAll("button")];
  return buttons.find((each) => !each.disabled && each.textContent?.trim() === name);
}

/** Timers can come late on a busy page, but this comes before the canvas is first painted. */
function mounted(): Promise<Core> {
  return new Promise((resolve) => {
    const look = (): void => {
      const view = canvas();
      if (!view) return;
      changes.disconnect();
      resolve(view);
    };
    const changes = new MutationObserver(look);
    changes.observe(document, { childList: true, subtree: true });
    look();
  });
}

/** The moment at which the canvas is next painted with something that passes the check. */
async function painted(check: (view: Core) => boolean): Promise<number> {
  const view = await mounted();
  return new Promise((resolve) => {
    const onRender = (): void => {
      const time = performance.now();
      if (!check(view)) return;
      view.off("render", onRender);
      resolve(time);
    };
    view.on("render", onRender);
  });
}

function heardSince(time: number, text: RegExp): number | undefined {
  const all = channels.flatMap(({ heard }) => heard);
  return all.find((each) => each.time > time && text.test(`${each.kind} ${each.text}`))?.time;
}

async function drawn(leastNodes: number): Promise<number> {
  await until(() => (canvas()?.nodes().length ?? 0) >= leastNodes);
  await new Promise(requestAnimationFrame);
  return performance.now();
}

const isPage = window === top && location.pathname === "/" && !location.hash;
const firstGraph = isPage ? painted((view) => view.nodes().nonempty()) : undefined;
const firstEditor = isPage
  ? until(() => document.querySelector(".view-line") && performance.now())
  : undefined;

/** Every time is in milliseconds. */
export const watch = {
  /** The addresses of all that was asked for before the first graph was painted, and before the editor was there. */
  async firstLoad(): Promise<{ graph: string[]; editor: string[] }> {
    await this.boot(1);
    const before = (time = 0): string[] => [
      location.href,
      ...performance
        .getEntriesByType("resource")
        .flatMap(({ name, startTime }) => (startTime <= time ? name : [])),
    ];
    return { graph: before(await firstGraph), editor: before(await firstEditor) };
  },

  /** Presses Generate as soon as it is there. From the start of the visit to a test in the editor. */
  async firstTest(): Promise<number> {
    (await until(() => button("Generate tests"))).click();
    await until(() => /def\stest_/.test(document.querySelector(".tests-contents")?.textContent ?? ""));
    return performance.now();
  },

  /** From asking for the runtime of this number, fetching included, to its being ready. */
  async boot(number: number): Promise<number> {
    const { opened, heard } = await until(() => channels[number - 1]);
    if (heard[0]?.kind !== "ready") throw new Error(`Python did not start: ${heard[0]?.text}`);
    return heard[0].time - opened;
  },

  /** From a press to the end of its job, with the results on screen. */
  async press(name: string): Promise<number> {
    const pressed = await until(() => button(name));
    const start = performance.now();
    pressed.click();
    await until(() => button("Stop"));
    await until(() => button(name));
    await new Promise(requestAnimationFrame);
    return performance.now() - start;
  },

  /** Starts a run whose test never ends, and stops it once the spare is up. From then to Python's next answer. */
  async kill(): Promise<number> {
    const begun = performance.now();
    (await until(() => button("Run tests"))).click();
    await until(() => heardSince(begun, /started/));
    await this.boot(2);
    const start = performance.now();
    button("Stop")?.click();
    (await until(() => button("Run tests"))).click();
    const answered = await until(() => heardSince(start, /^reply/));
    button("Stop")?.click();
    return answered - start;
  },

  /** From the next key to a painted graph that has this text in a node. */
  async keystroke(text: string): Promise<number> {
    const pressed = new Promise<number>((resolve) =>
      addEventListener("keydown", ({ timeStamp }) => resolve(timeStamp), { once: true, capture: true }),
    );
    const shown = painted((view) => view.nodes().some((node) => Object(node).data("label").includes(text)));
    return (await shown) - (await pressed);
  },

  /** From opening a link to a canvas with at least this many nodes. */
  async open(fragment: string, leastNodes: number): Promise<number> {
    const start = performance.now();
    location.hash = fragment;
    return (await drawn(leastNodes)) - start;
  },
};

Object.assign(globalThis, { watch });
