import type { Command } from "commander";
import { toLink } from "../../workspace/links/link";
import { checkSite, commandOnFile } from "../flags";
import { addPartOptions, type LinkFlags, prepareLink } from "../link-parts";

async function linkCommand(
  file: string,
  flags: LinkFlags & { site?: string; json?: boolean },
  self: Command,
): Promise<void> {
  checkSite(flags.site);
  // Serving has the same two flags, so they may also stand before the command's name.
  const both = (name: "include" | "exclude"): string[] => [
    ...(self.parent?.opts()[name] ?? []),
    ...(flags[name] ?? []),
  ];
  const { workspace, listing } = await prepareLink(file, {
    ...flags,
    include: both("include"),
    exclude: both("exclude"),
  });
  const link = toLink(workspace, flags.site ?? "");
  console.log(flags.json ? JSON.stringify({ link, ...listing }) : link);
}

export function addLinkCommand(program: Command): void {
  addPartOptions(
    commandOnFile(program, "link", "print a link that opens the file in the page, and list what it holds"),
  )
    .option("--tests <tests>", "a pytest file to include")
    .option("--site <url>", "the page's address; without it, only the #... part is printed")
    .action(linkCommand);
}
