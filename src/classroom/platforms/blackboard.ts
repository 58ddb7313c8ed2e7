import { type Platform, partsIn } from "./platform";

const FILE = /([^/]+)_attempt_(\d{4}(?:-\d\d){2,5})(?:\.txt|_(.+))$/;

export const blackboard: Platform = {
  name: "Blackboard",
  ownFiles: /_attempt_\d{4}(-\d\d){2,5}\.txt$/,
  readerOf(receipts) {
    // A title and a username may both have underscores, so only a receipt tells where one ends.
    const students = new Map(
      receipts.map(({ path, text }) => [
        partsIn(path, FILE)?.[0],
        text.match(/^[^:\n]+: *(.*?) *\(([^()\n]+)\)\s*$/m),
      ]),
    );
    const title = [...students].flatMap(([stem = "", found]) =>
      found && stem.endsWith(`_${found[2]}`) ? stem.slice(0, stem.lastIndexOf(`_${found[2]}`) + 1) : [],
    )[0];
    return (path) => {
      const [stem, date = "", file = "receipt.txt"] = partsIn(path, FILE) ?? [];
      if (!stem) return [];
      const [, name = "", username = ""] = students.get(stem) ?? [];
      const start = title && stem.startsWith(title) ? title.length : stem.lastIndexOf("_") + 1;
      const id = stem.endsWith(`_${username}`) ? username : stem.slice(start);
      return [{ id, name, attempt: Number(date.replaceAll("-", "").padEnd(14, "0")), file }];
    };
  },
  sheet: {
    header: (title) => ["Username", title],
    row: ({ platformId, id, points }) => (platformId || id ? [platformId ?? id, points] : undefined),
  },
};
