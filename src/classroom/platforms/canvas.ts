import { type Platform, partsIn } from "./platform";

const FILE = /([^/]+?)_(?:(?:LATE|late)_)?([1-9]\d*)_(?:([1-9]\d*)_([^/]+(?:\/.*)?)|((?:text|link)\.html))$/;

export const canvas: Platform = {
  name: "Canvas",
  readerOf: () => (path) => {
    const [name = "", id, upload, file, page = ""] = partsIn(path, FILE) ?? [];
    if (!id) return [];
    // Its zip has only the last attempt, in which a name that was used before has a number added.
    return [
      {
        ...{ id, name, attempt: 0, file: file?.replace(/-\d+(?=\.\w+$)/, "") ?? page },
        feedbackPath: upload && `${name}_${id}_${upload}_feedback.txt`,
      },
    ];
  },
  sheet: {
    header: (title) => ["Student", "ID", "SIS User ID", "SIS Login ID", "Section", title],
    row: ({ platformId, id, name, points }) =>
      platformId || id ? [name, platformId, platformId ? "" : id, "", "", points] : undefined,
  },
};
