import { type Platform, partsIn } from "./platform";

const FILE = /([^/]*)_(\d+)_assignsubmission_(?:file|onlinetext)_?\/?(.*)$/;

export const moodle: Platform = {
  name: "Moodle",
  readerOf: () => (path) => {
    const [name = "", id, file = ""] = partsIn(path, FILE) ?? [];
    return id
      ? [{ id, name, attempt: 0, file, feedbackPath: `${name}_${id}_assignsubmission_file/feedback.txt` }]
      : [];
  },
  // This is the offline grading worksheet, which is refused without its column of times.
  sheet: {
    header: () => [
      "Identifier",
      "Full name",
      "Grade",
      "Maximum Grade",
      "Last modified (grade)",
      "Feedback comments",
    ],
    row: ({ platformId, name, points, comment }, possible) =>
      platformId === undefined
        ? undefined
        : [`Participant ${platformId}`, name, points, possible, "", comment],
  },
};
