import { existsSync } from "node:fs";
import { chromium } from "@playwright/test";
import { runPackage } from "../../scripts/steps.js";
import { findChromium } from "./browser";

if (!findChromium() && !existsSync(chromium.executablePath())) {
  console.error("No Chromium is on PATH or in PATHWISE_CHROMIUM, so Playwright's own will be installed.");
  runPackage("@playwright/test", ["install", "chromium"]);
}
