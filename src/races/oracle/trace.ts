/** Outcomes that the harness gives, whatever the API. */
export const OK = "ok";
export const CANCELLED = "cancelled";
/** Stands for the outcome of a call that has none yet. */
export const BLOCKED = "blocked";

/**
 * One line of a trace, which a test in any language prints as `@TICK KIND [EVENT] [TEXT]`.
 *
 *     @0 expect 2 ok|Closed   the outcomes that a test which an LLM wrote accepts for call 2
 *     @0 start 2 send         call 2 begins, or with `cancel` for a name, cancel 2 is requested
 *     @3 end 2 Closed         call 2 has ended so
 *     @3 skip 4               event 4 lacks a resource, or the call that it would cancel has ended
 *     @4 timer                the clock jumps to a timer, while a call that can block is under way
 *     @4 timer 2              a timeout that call 2 has set expires
 *     @5 idle                 nothing is left to run
 *     @5 look is_closed True  what an observer gave, straight after `idle`
 *     @5 broken TEXT          an invariant of the adapter does not hold
 *     @5 stuck TEXT           the subject never gave control back
 *     @5 error TEXT           the test or the adapter itself went wrong; TEXT may open with a kind, as in `invented: `
 *     @5 unoffered 2 TEXT     the subject does not have what call 2 asks for
 */
export type TraceEntry = { tick: number } & (
  | { kind: "start" | "end" | "skip" | "expect" | "unoffered"; event: number; text: string }
  | { kind: "look"; operation: string; text: string }
  | { kind: "timer" | "idle" | "broken" | "stuck" | "error"; text: string }
);

/** All that one run showed, in order. It ends with `idle` and what the observers gave, unless it was cut short. */
export type Trace = TraceEntry[];

const ENTRY =
  /^[ \t]*@(\d+) (?:(start|end|skip|expect|unoffered) (\d+)|look (\w+)|(timer|idle|broken|stuck|error))(?: (.*)|[ \t]*)$/gm;

/** Lines that are no entries are passed over, so a test's whole output will do. */
export function parseTrace(printed: string): Trace {
  return Array.from(printed.matchAll(ENTRY), ([, at, ofEvent, event, operation, kind, rest = ""]) => {
    const [tick, text] = [Number(at), rest.trimEnd()];
    if (ofEvent) return { tick, kind: ofEvent, event: Number(event), text } as TraceEntry;
    return (operation ? { tick, kind: "look", operation, text } : { tick, kind, text }) as TraceEntry;
  });
}

export function printTrace(trace: Trace): string {
  const lines = trace.map((entry) => {
    const subject = "event" in entry ? ` ${entry.event}` : "operation" in entry ? ` ${entry.operation}` : "";
    return `@${entry.tick} ${entry.kind}${subject}${entry.text && ` ${entry.text}`}\n`;
  });
  return lines.join("");
}
