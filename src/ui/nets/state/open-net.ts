import { atom } from "jotai/vanilla";
import { digest } from "../../../base/digest";
import { type CheckedNet, checkNet } from "../../../nets/check";
import { meaningOf } from "../../../nets/meaning";
import type { Net, Problem } from "../../../nets/net";
import { type ParsedNet, parseNet } from "../../../nets/text/parse";
import { typoWarnings } from "../../../nets/typo-warnings";
import { atomWithLast } from "../../kit/atoms";
import { documentAtom, netKeyAtom } from "./documents";

/** What follows from the open net's text. */
interface OpenNet {
  /** The value of `netKeyAtom` that it belongs to. */
  key: string;
  text: string;
  parsed: ParsedNet;
  /** While the text cannot be read, this and all below stay as they last were. */
  net: Net;
  /** Whether the text cannot be read. */
  isBehind: boolean;
  /** Equal for nets that differ only in their looks and comments. */
  meaning: string;
  problems: Problem[];
  /** What is valid, and probably not meant. */
  warnings: Problem[];
  /** Absent if the net has a mistake that keeps it from running. */
  checked: CheckedNet | undefined;
}

const textAtom = atom((get) => get(documentAtom).text);

export const netAtom = atomWithLast<OpenNet>((get, last) => {
  const [key, text] = [get(netKeyAtom), get(textAtom)];
  const before = last?.key === key ? last : undefined;
  const parsed = parseNet(text);
  const isBehind = parsed.problems.length > 0;
  if (isBehind && before) return { ...before, text, parsed, isBehind };
  const { net } = parsed;
  const meaning = meaningOf(net);
  if (before?.meaning === meaning) return { ...before, text, parsed, net, isBehind };
  const { problems, checked } = checkNet(net);
  const warnings = checked ? typoWarnings(checked) : [];
  return { key, text, parsed, net, isBehind, meaning, problems, warnings, checked };
});

/** The open net as it last could be read. Typing that breaks the text leaves it as it is. */
const meaningAtom = atom((get) => get(netAtom).meaning);

/** The `inputs` of a result that rests on the open net. Moving a node does not change it. */
export const netDigestAtom = atom((get) => digest(get(meaningAtom)));

export const readNetAtom = atom((get) => get(netAtom).net);

export const canRunAtom = atom((get) => get(netAtom).checked !== undefined && !get(netAtom).isBehind);
