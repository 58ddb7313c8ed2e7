import { atom } from "jotai/vanilla";
import { type CheckedNet, checkNet } from "../../../nets/check";
import { meaningOf } from "../../../nets/meaning";
import type { Net, Problem } from "../../../nets/net";
import { parseNet } from "../../../nets/text/parse";
import { typoWarnings } from "../../../nets/typo-warnings";
import { atomWithLast } from "../../kit/atoms";
import { documentAtom, netKeyAtom } from "./documents";

/** What follows from the open net's text. */
export interface OpenNet {
  /** The value of `netKeyAtom` that it belongs to. */
  id: string;
  text: string;
  parsed: ReturnType<typeof parseNet>;
  /** While the text cannot be read, this and all below stay as they last were. */
  net: Net;
  isBehind: boolean;
  /** Equal for nets that differ only in their looks and comments. */
  meaning: string;
  problems: Problem[];
  /** What is valid, and probably not meant. */
  warnings: Problem[];
  /** Absent if the net has a mistake that keeps it from running. */
  checked: CheckedNet | undefined;
}

function readOpenNet(id: string, text: string, before?: OpenNet): OpenNet {
  const parsed = parseNet(text);
  const isBehind = parsed.problems.length > 0;
  if (isBehind && before?.id === id) return { ...before, text, parsed, isBehind };
  const { net } = parsed;
  const meaning = meaningOf(net);
  const { problems, checked } = before?.id === id && before.meaning === meaning ? before : checkNet(net);
  const warnings =
    before && checked === before.checked ? before.warnings : checked ? typoWarnings(checked) : [];
  return { id, text, parsed, net, isBehind, meaning, problems, warnings, checked };
}

const textAtom = atom((get) => get(documentAtom).text);

export const netAtom = atomWithLast<OpenNet>((get, last) =>
  readOpenNet(get(netKeyAtom), get(textAtom), last),
);

/** The open net as it last could be read. Typing that breaks the text leaves it as it is. */
export const readNetAtom = atom((get) => get(netAtom).net);

export const canRunAtom = atom((get) => get(netAtom).checked !== undefined && !get(netAtom).isBehind);
