import type { Plugin } from "vite";

/** Parts that Monaco always imports and the page never turns on, each with the one name that is imported from it. */
const UNUSED: Record<string, string> = {
  "browser/widget/diffEditor/diffEditorWidget.js": "DiffEditorWidget",
  "browser/widget/multiDiffEditor/multiDiffEditorWidget.js": "MultiDiffEditorWidget",
  "common/diff/externalLinesDiffComputer.js": "getExternalLinesDiffComputer",
  "common/model/tokens/treeSitter/treeSitterSyntaxTokenBackend.js": "TreeSitterSyntaxTokenBackend",
  "browser/gpu/viewGpuContext.js": "ViewGpuContext",
  "browser/viewParts/gpuMark/gpuMark.js": "GpuMarkOverlay",
  "browser/viewParts/rulersGpu/rulersGpu.js": "RulersGpu",
  "browser/viewParts/viewLinesGpu/viewLinesGpu.js": "ViewLinesGpu",
};

/** They are a tenth of the editor's code, and tree shaking cannot tell that they are unused. */
export const leanMonaco: Plugin = {
  name: "lean-monaco",
  apply: "build",
  enforce: "pre",
  load(id) {
    const name = UNUSED[id.split("/monaco-editor/esm/vs/editor/")[1] ?? ""];
    return name && `export function ${name}() { throw new Error("${name} is left out of this build."); }`;
  },
};
