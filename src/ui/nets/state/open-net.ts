import { atom } from "jotai/vanilla";
import { type CheckedNet, checkNet } from "../../../nets/check";
import { meaningOf } from "../../../nets/meaning";
import { type Net, NetError, type Problem } from "../../../nets/net";
import { parseNet } from "../../../nets/text/parse";
import { typoWarnings } from "../../../nets/typo-warnings";
import { readApiModel } from "../../../races/scenarios/model";
import { atomWithLast } from "../../kit/atoms";
import { documentAtom, netKeyAtom } from "./documents";

/** What follows from the open net's text. */
export interface OpenNet {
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

/** A mistake in an `api` line is shown like any other, but the net still runs. */
function checkWithApi(net: Net): Pick<OpenNet, "problems" | "checked"> {
  const { problems, checked } = checkNet(net);
  try {
    if (checked && net.transitions.some(({ api }) => api)) readApiModel(checked);
  } catch (error) {
    if (!(error instanceof NetError)) throw error;
    if (error.problem) return { problems: [...problems, error.problem], checked };
  }
  return { problems, checked };
}

function modelOf(id: string, text: string, before?: OpenNet): OpenNet {
  const parsed = parseNet(text);
  const isBehind = parsed.problems.length > 0;
  if (isBehind && before?.id === id) return { ...before, text, parsed, isBehind };
  const { net } = parsed;
  const meaning = meaningOf(net);
  const { problems, checked } = before?.id === id && before.meaning === meaning ? before : checkWithApi(net);
  const warnings =
    before && checked === before.checked ? before.warnings : checked ? typoWarnings(checked) : [];
  return { id, text, parsed, net, isBehind, meaning, problems, warnings, checked };
}

const textAtom = atom((get) => get(documentAtom).text);

export const netAtom = atomWithLast<OpenNet>((get, last) => modelOf(get(netKeyAtom), get(textAtom), last));
