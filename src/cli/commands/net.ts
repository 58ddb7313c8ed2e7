import type { Command } from "commander";

export function addNetCommands(program: Command): void {
  program.command("net").description("work with a Petri net");
}
