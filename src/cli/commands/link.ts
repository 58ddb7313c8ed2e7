import type { Command } from "commander";
import { toLink } from "../../workspace/link";
import { newWorkspace, type Workspace } from "../../workspace/schema";
import { loadParser } from "../assets";
import { BadInput, readPython } from "../files";
import { commandOnFile } from "../flags";
import { loadProject, withTestsInPlace } from "../project";
import { chooseFunctions } from "./analysing";

export async function workspaceOf(
  file: string,
  flags: { function?: string; tests?: string },
): Promise<Workspace> {
  const parse = await loadParser();
  const loaded = loadProject(parse, file, flags.tests);
  const focal = flags.function && chooseFunctions(file, parse(readPython(file)), flags.function)[0]?.name;
  return newWorkspace(withTestsInPlace(loaded), loaded.project.source, focal);
}

async function linkCommand(
  file: string,
  flags: { function?: string; tests?: string; site?: string; json?: boolean },
): Promise<void> {
  if (flags.site !== undefined && !/^https?:\/\/\S+$/.test(flags.site))
    throw new BadInput("--site must be an address that starts with http:// or https://.");
  const link = toLink(await workspaceOf(file, flags), flags.site ?? "");
  console.log(flags.json ? JSON.stringify({ link }) : link);
}

export function addLinkCommand(program: Command): void {
  commandOnFile(program, "link", "print a link that opens the file in the page")
    .option("--tests <tests>", "a pytest file to include")
    .option("--site <url>", "the page's address; without it, only the #... part is printed")
    .action(linkCommand);
}
