import { type Command, InvalidArgumentError } from "commander";
import { UserError } from "../base/errors";

export function numberWhere(isValid: (value: number) => boolean, expected: string): (text: string) => number {
  return (text) => {
    if (text.trim() === "" || !isValid(Number(text)))
      throw new InvalidArgumentError(`It must be ${expected}.`);
    return Number(text);
  };
}

/** A command that takes `--json`, before its name or after it. */
export function subcommand(parent: Command, name: string, description: string): Command {
  return parent
    .command(name)
    .description(description)
    .allowExcessArguments(false)
    .option("--json", "print one JSON value")
    .hook("preAction", (self) => {
      for (let above = self.parent; above; above = above.parent)
        if (above.opts().json) self.setOptionValue("json", true);
    });
}

export function commandOnFile(parent: Command, name: string, description: string): Command {
  return subcommand(parent, name, description)
    .argument("<file>", "a Python file")
    .option("--function <name>", "a qualified name, such as Account.withdraw");
}

export function repeatable(value: string, earlier: string[] = []): string[] {
  return [...earlier, value];
}

export interface PackageFlags {
  package?: string[];
}

export function addPackageOption(command: Command): Command {
  return command.option(
    "--package <spec>",
    "a wheel's path, or a package's name with an optional version; it can be repeated",
    repeatable,
  );
}

export function checkSite(site: string | undefined): void {
  if (site !== undefined && !/^https?:\/\/\S+$/.test(site))
    throw new UserError("--site must be an address that starts with http:// or https://.");
}
