import { Command } from "commander";
import { expect, it } from "vitest";
import { addLlmOptions } from "./llm-flags";

const flagsOf = (...args: string[]) => addLlmOptions(new Command()).parse(args, { from: "user" }).opts();

it("has the page's caps until others are given", () => {
  expect(flagsOf()).toMatchObject({ maxRequests: 200, maxTokens: 500_000 });
  expect(flagsOf("--max-requests", "900")).toMatchObject({ maxRequests: 900, maxTokens: 500_000 });
});
