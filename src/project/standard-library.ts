import names from "./standard-library.json" with { type: "json" };

const MODULES = new Set(["__future__", "__main__", ...names.split(" ")]);

/** Whether a dotted name is in one of the public modules of Python 3.14. */
export function isStandard(module: string): boolean {
  return MODULES.has(module.split(".", 1)[0] ?? "");
}
