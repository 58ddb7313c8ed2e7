import { launch } from "puppeteer-core";
import { startServer } from "../support/servers";
import type { Driver } from "./driver";

/** Beyond what Puppeteer switches off, which includes updates and reports. */
const QUIET = {
  "app.normandy.enabled": false,
  "browser.region.network.url": "",
  "browser.safebrowsing.provider.mozilla.updateURL": "",
  "dom.push.connection.enabled": false,
  "extensions.systemAddon.update.enabled": false,
  "media.gmp-manager.updateEnabled": false,
  "network.captive-portal-service.enabled": false,
  "network.connectivity-service.enabled": false,
  "network.dns.disablePrefetch": true,
  "network.trr.mode": 5,
  "services.settings.server": "data:,#remote-settings-dummy/v1",
  "toolkit.telemetry.enabled": false,
  "toolkit.telemetry.unified": false,
};

/** Drives a stock Firefox over WebDriver BiDi. */
export async function startFirefox(executablePath: string): Promise<Driver> {
  // Whatever Firefox still sends in the background ends here. Loopback passes a proxy by.
  const deadEnd = await startServer(({ socket }) => socket.destroy());
  const { hostname, port } = new URL(deadEnd.url);
  const browser = await launch({
    browser: "firefox",
    executablePath,
    defaultViewport: { width: 1366, height: 768 },
    timeout: 120_000,
    env: { ...process.env, MOZ_REMOTE_SETTINGS_DEVTOOLS: "1", MOZ_CRASHREPORTER_DISABLE: "1" },
    extraPrefsFirefox: {
      ...QUIET,
      "network.proxy.type": 1,
      "network.proxy.http": hostname,
      "network.proxy.http_port": Number(port),
      "network.proxy.ssl": hostname,
      "network.proxy.ssl_port": Number(port),
      "network.proxy.allow_bypass": false,
      "network.proxy.failover_direct": false,
      // Puppeteer keeps all sites in one process, which no user's Firefox does.
      "fission.webContentIsolationStrategy": 1,
    },
  });
  const [page = await browser.newPage()] = await browser.pages();
  return {
    version: await browser.version(),
    pid: browser.process()?.pid ?? 0,
    endsAnyThread: true,
    goto: async (url) => void (await page.goto(url, { timeout: 120_000 })),
    evaluate: <T>(expression: string) => page.evaluate(expression) as Promise<T>,
    click: (xpath) => page.click(`xpath/${xpath}`),
    type: (text) => page.keyboard.type(text),
    screenshot: () => page.screenshot(),
    close: () => browser.close().finally(deadEnd.close),
  };
}
