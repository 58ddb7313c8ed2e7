import { createHash } from "node:crypto";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { minifySync, type Plugin } from "vite";
import { ROOT } from "../steps.js";

/** Strict for scripts and images. Connections are open, since users choose their own LLM endpoint. */
function policyAllowing(script: string): string {
  return [
    "default-src 'none'",
    `script-src 'self' 'wasm-unsafe-eval' 'sha256-${createHash("sha256").update(script).digest("base64")}'`,
    "style-src 'self' 'unsafe-inline'",
    "img-src 'self' data:",
    "font-src 'self' data:",
    "worker-src 'self'",
    "frame-src 'self'",
    "connect-src *",
    "base-uri 'none'",
    "form-action 'none'",
  ].join("; ");
}

/** Adds the policy, and the one inline script that it allows. The development server needs many. */
export const contentSecurityPolicy: Plugin = {
  name: "content-security-policy",
  apply: "build",
  transformIndexHtml: {
    order: "post",
    handler(html) {
      const source = readFileSync(join(ROOT, "src/ui/app/first-aid.js"), "utf8");
      const { code } = minifySync("first-aid.js", source, { compress: { target: "es2015" } });
      const tags = [
        `<meta http-equiv="Content-Security-Policy" content="${policyAllowing(code)}" />`,
        `<script>${code}</script>`,
      ];
      // After the character set, which must lie in the first kilobyte.
      return html.replace(/<meta charset[^>]*>/, (charset) => [charset, ...tags].join("\n    "));
    },
  },
};
