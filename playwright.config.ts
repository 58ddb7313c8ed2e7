import { defineConfig } from "@playwright/test";
import { findChromium } from "./e2e/support/browser";

export default defineConfig({
  testDir: "e2e",
  timeout: 180_000,
  expect: { timeout: 20_000 },
  workers: 2,
  forbidOnly: true,
  reporter: "list",
  use: {
    actionTimeout: 20_000,
    viewport: { width: 1440, height: 900 },
    permissions: ["clipboard-read", "clipboard-write"],
    launchOptions: { executablePath: findChromium() },
    screenshot: "only-on-failure",
  },
});
