import type { PackageFlags } from "../flags";

/** The flags that say what is tested, and how it is driven. */
export interface TargetFlags extends PackageFlags {
  subject?: string;
  adapter?: string;
  variant?: string;
  with?: "adapter" | "llm";
  threads?: boolean;
  runNative?: boolean;
}

/** Where the adapter is looked for without `--adapter`. */
export function adapterBeside(net: string, extension: string): string {
  return `${net.replace(/\.\w+$/, "")}_adapter${extension}`;
}
