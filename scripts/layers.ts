// Which folder of src/ may import which. Biome's rules match an import's text and not its target, so they cannot
// tell `ui/nets` from `nets`. Biome does find cycles.

import { posix } from "node:path";

/** Lowest first. A file may import from its own layer and those before it. */
const LAYERS = [
  "python",
  "base",
  "project",
  "runtime",
  "llm",
  "paths",
  "packages",
  "nets",
  "races",
  "classroom",
  "workspace",
  "examples",
  "ui/kit",
  "ui/workspace",
  "ui/llm",
  "ui/paths",
  "ui/nets",
  "ui/races",
  "ui/classroom",
  "ui/app",
  "cli",
];

/** Lower layers that one must do without, so that the two can change apart. */
const APART: Record<string, RegExp> = {
  nets: /^(project|runtime|llm|paths|packages)$/,
  "ui/nets": /^ui\/paths$/,
  "ui/races": /^ui\/paths$/,
  cli: /^ui\//,
};

/** The core serves both the page and the command, so only its hosts may know which of them it is in. */
const PACKAGES: [name: RegExp, allowedIn: RegExp][] = [
  [/^node:/, /^src\/(cli\/|runtime\/.*node)/],
  [/^(react|react-dom|jotai|monaco-editor|cytoscape)($|\/)/, /^src\/ui\//],
];

const SPECIFIER =
  /(?:^import |^(?:import|export|\}) (?:.* )?from |\bimport\(\s*|\bnew URL\(\s*(?="\.))"([^"\n]+)"/gm;

function layerOf(path: string): string | undefined {
  return LAYERS.find((layer) => path.startsWith(`src/${layer}/`));
}

/** What is wrong with the imports of the file at `path`, which is from the project's root. */
export function importProblems(path: string, text: string): string[] {
  const layer = layerOf(path);
  if (!layer) return [`${path} is in no layer. Add its folder to scripts/layers.ts.`];
  return [...text.matchAll(SPECIFIER)].flatMap(([, specifier = ""]) => {
    if (PACKAGES.some(([name, allowedIn]) => name.test(specifier) && !allowedIn.test(path)))
      return `${path} may not import ${specifier}.`;
    const target = specifier.startsWith(".") && layerOf(posix.join(posix.dirname(path), specifier));
    const isWrong = target && (LAYERS.indexOf(target) > LAYERS.indexOf(layer) || APART[layer]?.test(target));
    return isWrong ? `${path} imports ${specifier}, but ${layer} may not use ${target}.` : [];
  });
}
