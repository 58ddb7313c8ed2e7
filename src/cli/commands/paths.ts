import { parse as parsePath } from "node:path";
import { type Command, Option } from "commander";
import { UserError } from "../../base/errors";
import { tryBareAnalysis } from "../../paths/analysis";
import { toDot, toMermaid } from "../../paths/graph/text";
import type { Graph } from "../../paths/graph/types";
import { isEdgesFile } from "../../project/project";
import { readPython } from "../files";
import { analysisToJson } from "../paths/json";
import { print } from "../paths/report";
import { analysisToLines } from "../paths/text";
import { type AnalysisFlags, analysingCommand, withFunctions } from "./analysing";

const DRAWERS = { dot: toDot, mermaid: toMermaid };

interface PathsFlags extends AnalysisFlags {
  graph?: keyof typeof DRAWERS;
}

function printGraphs(graphs: { name: string; graph: Graph }[], format: keyof typeof DRAWERS): void {
  if (format === "mermaid" && graphs.length > 1)
    throw new UserError("A Mermaid diagram holds one graph. Choose it with --function.");
  process.stdout.write(graphs.map(({ name, graph }) => DRAWERS[format](graph, name)).join("\n"));
}

function printBare(file: string, flags: PathsFlags): void {
  const { name } = parsePath(file);
  if (flags.function !== undefined && flags.function !== name)
    throw new UserError(`${file} is a bare graph, and has no function ${flags.function}.`);
  const analysis = tryBareAnalysis(readPython(file), flags.criterion);
  if (typeof analysis === "string") throw new UserError(`${file}: ${analysis}`);
  if (analysis.caveat && analysis.requirements.length === 0)
    throw new UserError(`${file}: ${analysis.caveat}`);
  for (const warning of analysis.warnings ?? []) console.error(warning);
  if (flags.graph) printGraphs([{ name, graph: analysis.graph }], flags.graph);
  else if (flags.json) console.log(JSON.stringify({ functions: [{ name, ...analysisToJson(analysis) }] }));
  else console.log(analysisToLines(name, analysis).join("\n"));
}

async function pathsCommand(file: string, flags: PathsFlags): Promise<void> {
  if (flags.graph && flags.json)
    throw new UserError("--graph prints a drawing, so it cannot go with --json.");
  if (isEdgesFile(file)) return printBare(file, flags);
  await withFunctions(file, flags, ({ analyses }) => {
    const graphs = analyses.map(({ focal, graph }) => ({ name: focal.name, graph }));
    const reports = analyses.map((analysis) => ({ analysis }));
    return flags.graph ? printGraphs(graphs, flags.graph) : print(reports, flags);
  });
}

export function addPathsCommand(program: Command): void {
  analysingCommand(program, "paths", "list the paths or requirements of each function, or of a .edges graph")
    .addOption(new Option("--graph <format>", "print the graph instead").choices(Object.keys(DRAWERS)))
    .action(pathsCommand);
}
