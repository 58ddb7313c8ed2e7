// The baselines: the libraries alone, on an empty page.

import { Graph as Layered, layout } from "@dagrejs/dagre";
import { Language, Parser } from "web-tree-sitter";
import { analyse } from "../../../src/paths/analysis";
import { createParser } from "../../../src/paths/syntax/parser";
import { drawingOf } from "../../../src/ui/paths/graph/drawing";
import { layOutCode } from "../../../src/ui/paths/graph/layout";

async function bytesOf(url: string): Promise<Uint8Array> {
  return new Uint8Array(await (await fetch(url)).arrayBuffer());
}

function times(rounds: number, work: () => void): number[] {
  return Array.from({ length: rounds }, () => {
    const start = performance.now();
    work();
    return performance.now() - start;
  });
}

export const bare = {
  /** Pyodide as its package ships it, in a worker, up to its first printed line. */
  async boot(): Promise<number> {
    const start = performance.now();
    const code = `import { loadPyodide } from "${location.origin}/pyodide/pyodide.mjs";
      (await loadPyodide({ stdout: postMessage.bind(self) })).runPython("print(1)");`;
    const url = URL.createObjectURL(new Blob([code], { type: "text/javascript" }));
    await new Promise((onmessage, onerror) =>
      Object.assign(new Worker(url, { type: "module" }), { onmessage, onerror }),
    );
    return performance.now() - start;
  },

  /** tree-sitter's parse of the whole text, and two layouts of the function's graph. */
  async parseAndLayOut(
    text: string,
    name: string,
    rounds: number,
  ): Promise<Record<"parse" | "dagre" | "ours", number[]>> {
    const runtime = await bytesOf("/grammars/web-tree-sitter.wasm");
    const python = await bytesOf("/grammars/tree-sitter-python.wasm");
    const module = (await createParser({ runtime, python }))(text);
    const focal = module.functions.find((each) => each.name === name);
    if (!focal) throw new Error(`There is no function ${name}.`);
    const { graph } = analyse(module, focal, { criterion: "minimal", split: false });
    const { boxes, arrows } = drawingOf(graph);
    const parser = new Parser().setLanguage(await Language.load(python));
    return {
      parse: times(rounds, () => parser.parse(text)?.delete()),
      ours: times(rounds, () => layOutCode(graph)),
      dagre: times(rounds, () => {
        const layered = new Layered().setGraph({});
        for (const { id, width, height } of boxes) layered.setNode(String(id), { width, height });
        for (const { from, to } of arrows) layered.setEdge(String(from), String(to), {});
        layout(layered);
      }),
    };
  },
};

Object.assign(globalThis, { bare });
