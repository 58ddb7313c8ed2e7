import { readFileSync } from "node:fs";

/** @type {import("node:module").LoadHook} */
export const load = (url, context, next) => {
  if (!new URL(url).searchParams.has("raw")) return next(url, context);
  const source = `export default ${JSON.stringify(readFileSync(new URL(url), "utf8"))};`;
  return { format: "module", source, shortCircuit: true };
};
