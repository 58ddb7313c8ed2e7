import type { Command } from "commander";
import { declaringUtf8 } from "../../base/text/decode";
import { readPython, save } from "../files";
import { subcommand } from "../flags";

function tidyCommand(file: string, out: string, flags: { json?: boolean }): void {
  // It is Python, whatever `out` is called.
  save(out, declaringUtf8("tidied.py", readPython(file)));
  console.log(flags.json ? JSON.stringify({ out }) : `Wrote ${out}.`);
}

export function addTidyCommand(program: Command): void {
  subcommand(program, "tidy", "write pasted Python as Pathwise reads it, so that plain Python can too")
    .argument("<file>", "a Python file")
    .argument("<out>", "the file to write, which may be the same")
    .action(tidyCommand);
}
