import { spawn } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect } from "@playwright/test";
import { startServer } from "../support/servers";
import type { Driver } from "./driver";

/** Drives WebKitGTK's MiniBrowser, which sends nothing of its own, over classic WebDriver on a virtual screen. */
export async function startWebKit(driverPath: string): Promise<Driver> {
  const { url, close: freePort } = await startServer(() => {});
  freePort();
  const home = mkdtempSync(join(tmpdir(), "pathwise-webkit-"));
  const screen = ["--auto-servernum", "--server-args=-screen 0 1400x900x24"];
  const { pid } = spawn("xvfb-run", [...screen, driverPath, `--port=${new URL(url).port}`], {
    // In a group of its own, so that the screen, the driver and the browser can be ended together.
    detached: true,
    stdio: "ignore",
    env: {
      PATH: process.env.PATH,
      HOME: home,
      LANG: "C.UTF-8",
      NO_AT_BRIDGE: "1",
      DBUS_SESSION_BUS_ADDRESS: "disabled:",
    },
  });
  if (!pid) throw new Error("WebKit needs xvfb-run.");
  const end = (): void => {
    process.kill(-pid);
    rmSync(home, { recursive: true, force: true, maxRetries: 5 });
  };

  async function call<T>(path: string, body?: object): Promise<T> {
    const request = {
      method: body ? "POST" : "GET",
      body: JSON.stringify(body),
      signal: AbortSignal.timeout(60_000),
    };
    const response = await fetch(url + path, request).catch((cause) => {
      throw new Error(`${path} was not answered.`, { cause });
    });
    const { value } = await response.json();
    if (!response.ok) throw new Error(`${path}: ${value.error} ${value.message}`);
    return value;
  }

  try {
    await expect(() => call("/status")).toPass({ timeout: 60_000 });
    const { sessionId, capabilities } = await call<{
      sessionId: string;
      capabilities: { browserVersion: string };
    }>("/session", { capabilities: {} });
    const send = <T>(path: string, body?: object) => call<T>(`/session/${sessionId}/${path}`, body);
    await send("window/rect", { width: 1366, height: 850 });
    return {
      version: `WebKitGTK ${capabilities.browserVersion}`,
      pid,
      // 2.50 keeps signalling such a thread, which runs on. See docs/hosting.md.
      endsAnyThread: false,
      goto: (address) => send("url", { url: address }),
      evaluate: (expression) => send("execute/sync", { script: `return ${expression}`, args: [] }),
      async click(xpath) {
        const [element] = Object.values(await send<object>("element", { using: "xpath", value: xpath }));
        await send(`element/${element}/click`, {});
      },
      type(text) {
        const actions = [...text].flatMap((value) => ["keyDown", "keyUp"].map((type) => ({ type, value })));
        return send("actions", { actions: [{ type: "key", id: "keyboard", actions }] });
      },
      screenshot: async () => Buffer.from(await send<string>("screenshot"), "base64"),
      close: async () => end(),
    };
  } catch (error) {
    end();
    throw error;
  }
}
