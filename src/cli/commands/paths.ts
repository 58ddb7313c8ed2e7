import type { Command } from "commander";
import { type AnalysisFlags, analysingCommand, print, withFunctions } from "./analysing";

function pathsCommand(file: string, flags: AnalysisFlags): Promise<void> {
  return withFunctions(file, flags, ({ analyses }) =>
    print(
      analyses.map((analysis) => ({ analysis })),
      flags,
    ),
  );
}

export function addPathsCommand(program: Command): void {
  analysingCommand(program, "paths", "list the paths of each function").action(pathsCommand);
}
