import { type Platform, partsIn } from "./platform";

/** The files lie in a folder of this name, or have it before their own. */
const FILE = /((\d+)-\d+ - ([^/]+?) - ([^/]*?\d{4}[^/]*?))(?:\/| - )(.+)$/;
const TIME = /^(.*\d{4}.*?)[\s,]+(\d{1,2})[:._]?(\d\d)\s*(?:([ap])\.?m\.?)?$/i;

/** From a date such as `Jan 31, 2024 1159 PM`. One in another language is 0. */
function timeOf(date: string): number {
  const [, day = date, hours = 0, minutes = 0, half] = date.match(TIME) ?? [];
  const hour = half ? (Number(hours) % 12) + (half.toLowerCase() === "p" ? 12 : 0) : Number(hours);
  return Date.parse(`${day} UTC`) + (hour * 60 + Number(minutes)) * 60_000 || 0;
}

export const brightspace: Platform = {
  name: "Brightspace",
  ownFiles: /(^|\/)index\.html$/,
  readerOf: () => (path) => {
    const [folder, id, name = "", date = "", file = ""] = partsIn(path, FILE) ?? [];
    return id ? [{ id, name, attempt: timeOf(date), file, feedbackPath: `${folder}/feedback.txt` }] : [];
  },
  sheet: {
    header: (title) => ["OrgDefinedId", `${title} Points Grade`, "End-of-Line Indicator"],
    row: ({ platformId, id, points }) => (platformId || id ? [platformId ?? id, points, "#"] : undefined),
  },
};
