import type { RaceBackend } from "../backend";
import { importedFile, installedModule } from "./python";

/** Python's asyncio tasks, on a deterministic event loop in the sandbox. */
export const TASKS: RaceBackend = {
  name: "Python",
  syntax: "python",
  unit: "class",
  extension: ".py",
  names: /\.py$/i,
  isSandboxed: true,
  importedFile,
  libraryOf(binding) {
    const module = installedModule(binding);
    if (!module) return undefined;
    const advice =
      "To try a change to it, edit a copy. Or open a file whose class of the same name stands in for it.";
    return { label: `${module}, as installed`, title: `Python's own ${module}`, advice };
  },
  load: async () => (await import("./tools")).TOOLS,
};
