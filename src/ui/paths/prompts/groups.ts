import { atom } from "jotai/vanilla";
import type { Exchange } from "../../../llm/exchange";
import { type Preview, previewsOf } from "../../../paths/prompting/by-hand";
import { describeProject } from "../../../project/project";
import { appAtom } from "../../kit/app";
import { settingsAtom } from "../../workspace/settings";
import { filesAtom, focusAtom, shownCountAtom, sourcePathAtom, testsTextAtom } from "../state/focus";
import { shownTranscriptsAtom } from "./transcripts";

/** The exchanges about one path, or about the whole function. */
export interface ExchangeGroup {
  path: number | undefined;
  /** What would be sent now. There is none while the code cannot be read, or once the path is gone. */
  preview: Preview | undefined;
  /** Those about the present code: what was sent, or else the preview's own. */
  current: Exchange[];
  /** Replies about the code as it was. */
  stale: Exchange[];
}

const previewsAtom = atom((get) => {
  const { analysis, isBehind } = get(focusAtom);
  if (!analysis || isBehind) return [];
  const project = describeProject(get(filesAtom), get(sourcePathAtom));
  const { strategy } = get(settingsAtom);
  return previewsOf({ parse: get(appAtom).parse, analysis, project }, strategy, get(testsTextAtom));
});

export const groupsAtom = atom((get): ExchangeGroup[] => {
  const [previews, transcripts] = [get(previewsAtom), get(shownTranscriptsAtom)];
  const firsts = [
    ...previews.map(({ exchange }) => exchange),
    ...transcripts.flatMap(({ exchanges }) => exchanges[0] ?? []),
  ];
  const paths = [...new Set(firsts.map(({ path }) => path))].filter(
    (path = 1) => path <= get(shownCountAtom),
  );
  return paths.map((path) => {
    const preview = previews.find(({ exchange }) => exchange.path === path);
    // A function that was renamed can have a transcript under each of its names.
    const all = transcripts.filter(({ exchanges }) => exchanges[0]?.path === path);
    const sent = all.find(({ isStale }) => !isStale) ?? all.at(-1);
    if (sent && !sent.isStale) return { path, preview, current: sent.exchanges, stale: [] };
    const stale = sent?.exchanges.filter(({ tokens, reply }) => tokens || reply) ?? [];
    // An exchange is picked by its title, which the stale one has.
    const suffix = stale.length > 0 ? ", as it is now" : "";
    const current = preview ? [{ ...preview.exchange, title: preview.exchange.title + suffix }] : [];
    return { path, preview, current, stale };
  });
});
