import type { Command } from "commander";
import { UserError } from "../../base/errors";
import { counted } from "../../base/text/plurals";
import { builtInRace } from "../../examples/races";
import { readNetFile } from "../../nets/file";
import { NetError } from "../../nets/net";
import { DEFAULT_MAX_STATES, startSearch } from "../../nets/search/search";
import { readBytes } from "../files";
import { numberWhere, subcommand } from "../flags";
import { describeRun, toJson, toText } from "../net-report";
import { addNetDraftCommand } from "./net-draft";
import { addNetTestCommand } from "./net-test";

const PROGRESS_MILLISECONDS = 2000;

function open(file: string): ReturnType<typeof readNetFile> {
  const builtIn = builtInRace(file);
  try {
    return readNetFile(file, builtIn ? new TextEncoder().encode(builtIn.netText) : readBytes(file));
  } catch (error) {
    throw error instanceof NetError ? new UserError(`Cannot open ${file}. ${error.message}`) : error;
  }
}

function statesCommand(file: string, flags: { maxStates: number; json?: boolean }): void {
  const { net, notes } = open(file);
  for (const note of notes) console.error(note);
  const search = startSearch(net, { maxStates: flags.maxStates, graphStates: 0 });
  while (!search.advance(PROGRESS_MILLISECONDS))
    console.error(`${counted(search.progress().states, "state")}...`);
  const space = search.result();
  if (space.error)
    throw new UserError(
      `Cannot search ${file}. ${space.error.message} That happens ${describeRun(space.error.run)}.`,
    );
  console.log(flags.json ? JSON.stringify(toJson(net, space, notes)) : toText(net, space));
}

export function addNetCommands(program: Command): void {
  const net = program.command("net").description("work with a Petri net");
  subcommand(net, "states", "count a net's states, and find its deadlocks and bounds")
    .argument("<file>", "a net, as text or as PNML")
    .option(
      "--max-states <n>",
      "stop at this many states",
      numberWhere((count) => Number.isSafeInteger(count) && count > 0, "a positive whole number"),
      DEFAULT_MAX_STATES,
    )
    .action(statesCommand);
  addNetTestCommand(net, open);
  addNetDraftCommand(net);
}
