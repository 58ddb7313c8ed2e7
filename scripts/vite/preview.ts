import { readFileSync } from "node:fs";
import { join } from "node:path";
import type { Plugin } from "vite";
import { ROOT } from "../steps.js";

const IMAGE = "preview.png";

/** The picture of a link's preview. Some chat programs want its whole address, which only the deployer knows. */
export function linkPreview(site: string | undefined): Plugin {
  if (site && !/^https?:\/\/[^/]/.test(site))
    throw new Error(`PATHWISE_SITE must be an http or https address, not ${site}.`);
  return {
    name: "link-preview",
    apply: "build",
    transformIndexHtml: () => [
      {
        tag: "meta",
        attrs: {
          property: "og:image",
          content: site ? new URL(IMAGE, site.replace(/\/?$/, "/")).href : IMAGE,
        },
        injectTo: "head",
      },
      {
        tag: "meta",
        attrs: {
          property: "og:image:alt",
          content: "A Python function, its graph, its paths and their tests",
        },
        injectTo: "head",
      },
    ],
    generateBundle() {
      this.emitFile({
        type: "asset",
        fileName: IMAGE,
        source: readFileSync(join(ROOT, "docs/screenshot.png")),
      });
    },
  };
}
