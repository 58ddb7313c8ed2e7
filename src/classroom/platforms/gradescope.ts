import { z } from "zod/mini";
import { orUndefined } from "../../base/or-undefined";
import { type Platform, partsIn } from "./platform";

const FILE = /(submission_\d+)\/(.+)$/;

const text = z.nullish(z.string());
const submitters = z.array(z.object({ name: text, sid: text, email: text }));
const metadataSchema = z.record(z.string(), z.object({ submitters }));

export const gradescope: Platform = {
  name: "Gradescope",
  ownFiles: /(^|\/)submission_metadata\.yml$/,
  async readerOf(ownFiles) {
    if (ownFiles.length === 0) return () => [];
    const { parse } = await import("yaml");
    // Its keys are Ruby's symbols. With the failsafe schema, an id keeps its leading zeros.
    const read = (yaml: string): unknown =>
      parse(yaml.replace(/^([ -]*):(?=\w+:)/gm, "$1"), { schema: "failsafe", logLevel: "error" });
    const metadata: z.infer<typeof metadataSchema> = Object.assign(
      {},
      ...ownFiles.map((each) => orUndefined(() => metadataSchema.parse(read(each.text)))),
    );
    return (path) => {
      const [folder = "", file = ""] = partsIn(path, FILE) ?? [];
      const attempt = Number(folder.match(/\d+/));
      const members = folder ? (metadata[folder]?.submitters ?? [{}]) : [];
      return members.map(({ name, sid, email }) => ({
        id: sid || email || folder,
        name: name ?? "",
        attempt,
        file,
      }));
    };
  },
};
