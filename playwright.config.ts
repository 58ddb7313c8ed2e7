import { defineConfig, type LaunchOptions } from "@playwright/test";
import { findChromium, findHeadlessShell } from "./e2e/support/browser";

/** These rest on how the browser parts its processes and keeps its storage. The longest tests are among them, so they start first. */
const IN_WHOLE_BROWSER = /\/(browsers|offline|sandbox)\.spec\.ts$/;

function launching(executablePath: string | undefined): LaunchOptions {
  // Each test compiles Python anew. Optimising only its hottest code saves a third of the processor time.
  return { executablePath, args: ["--js-flags=--wasm-tiering-budget=50000000"] };
}

export default defineConfig({
  testDir: "e2e",
  // No test is about speed, so these only end one that has failed.
  timeout: 240_000,
  expect: { timeout: 45_000 },
  workers: 2,
  fullyParallel: true,
  forbidOnly: true,
  reporter: "list",
  use: {
    actionTimeout: 45_000,
    viewport: { width: 1440, height: 900 },
    permissions: ["clipboard-read", "clipboard-write"],
    // With no graphics card, a spinner takes processor time from the work that it waits for.
    reducedMotion: "reduce",
    // Each new profile would save the whole site. e2e/offline.spec.ts allows it.
    serviceWorkers: "block",
    screenshot: "only-on-failure",
  },
  projects: [
    { name: "whole", testMatch: IN_WHOLE_BROWSER, use: { launchOptions: launching(findChromium()) } },
    { name: "shell", testIgnore: IN_WHOLE_BROWSER, use: { launchOptions: launching(findHeadlessShell()) } },
  ],
});
