import { isSilentMark } from "./mining";
import type { Structure } from "./structure";
import { isNode, textOf, type Xml } from "./xml";

/** The labels that are read, or that only say how the net is drawn. */
const UNDERSTOOD = new Set(
  `name graphics arcpath orientation initialmarking marking hlinitialmarking capacity arctype inscription weight
   hlinscription declaration token tokenclass definition constant labels text finalmarkings finalmarking`.split(
    /\s+/,
  ),
);

/** PIPE writes these on every transition or arc, used or not. */
const DEFAULTS = new Map([
  ["rate", /^1(\.0*)?$/],
  ["priority", /^1$/],
  ["timed", /^false$/i],
  ["infiniteserver", /^false$/i],
  ["tagged", /^false$/i],
]);

const TIMING = /^(rate|rateparameter|priority|timed|time|delay|interval|infiniteserver|distribution)$/;
const TIMING_NOTE = "Time, rates and priorities are ignored: any enabled transition may fire.";

function noteOn(label: Xml): string | undefined {
  const { tag, attributes } = label;
  if (UNDERSTOOD.has(tag) || isSilentMark(label) || DEFAULTS.get(tag)?.test(textOf(label))) return undefined;
  if (TIMING.test(tag)) return TIMING_NOTE;
  if (tag === "toolspecific")
    return `The data that only ${attributes.get("tool") ?? "its tool"} reads is left out.`;
  return `<${tag}> is not understood, and is left out.`;
}

/** TAPAAL's own files keep time in attributes. */
function isTimed({ attributes }: Xml): boolean {
  const isBounded = /^[[(](?!0,\s*inf\))/.test(attributes.get("inscription") ?? "");
  return isBounded || /\d/.test(attributes.get("invariant") ?? "") || attributes.get("urgent") === "true";
}

/** Names what the file says and the net cannot. */
export function omissionsOf({ nodes, arcs, labels }: Structure, isHighLevel: boolean): string[] {
  const owners = [...nodes, ...arcs].map(({ xml }) => xml);
  const isRead = (owner: Xml, { tag }: Xml): boolean =>
    tag === (owner.tag === "transition" ? "condition" : "type") && (isHighLevel || !isNode(owner));
  const unread = [
    ...owners.flatMap((owner) => owner.children.filter((label) => !isRead(owner, label))),
    ...labels,
  ];
  return [
    ...new Set([
      ...(owners.some(isTimed) ? [TIMING_NOTE] : []),
      ...(owners.some(({ attributes }) => attributes.get("guard")) ? ["Guards on data are left out."] : []),
      ...unread.flatMap((label) => noteOn(label) ?? []),
    ]),
  ];
}
