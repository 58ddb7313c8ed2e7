/** Outcomes that the harness gives, whatever the API. */
export const OK = "ok";
export const CANCELLED = "cancelled";
/** Stands for the outcome of a call that has none yet. */
export const BLOCKED = "blocked";

/** Of a learned adapter's outcomes, only an exception is a bare name: a string has its quotes. */
export function isException(outcome: string): boolean {
  return (
    /^[\p{IDS}_]\p{IDC}*$/u.test(outcome) &&
    !["True", "False", "None", OK, BLOCKED, CANCELLED].includes(outcome)
  );
}

const OF_THE_STORY = ["choice", "line", "part", "waits", "set"] as const;
const ASIDES = ["switch", "branch", "cut", "overlap", "nogil", "declined", "note", ...OF_THE_STORY] as const;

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
 *
 * The rest say how the run was scheduled. Under threads a tick is one choice of the scheduler, and `2.1` is the first
 * thread that call 2 started. A STEP is a number of visits and the name of a step, as in `1 Counter.add: reads self.n`.
 *
 *     @6 switch 2 3 STEP      thread 3 was picked, in place of the usual one, as thread 2 came to that step
 *     @6 branch 1 0 2 3 STEP  such a switch is worth trying; it would be preemption 1, and has rank 0
 *     @6 cut                  not all of those are listed
 *     @6 overlap              two threads or tasks could run
 *     @6 nogil                a switch came where the GIL does not change hands
 *     @6 declined             a call gave up at a lock that another call held, which it never does alone
 *     @6 note TEXT            something for the user to know
 *
 * A run that is watched also tells its story.
 *
 *     @6 choice 2 2,3 STEP    these threads could run next
 *     @6 line 2 a.py:7 TEXT   thread or task 2 runs that line
 *     @6 part 2 reads self.n  only so much of the line ran here
 *     @6 waits 2 3            it waits on that line, for a lock that 3 holds if that is given
 *     @6 set 2 self.n = 1     the line changed a shared value
 */
export type TraceEntry = { tick: number } & (
  | { kind: "start" | "end" | "skip" | "expect" | "unoffered"; event: number; text: string }
  | { kind: "look"; operation: string; text: string }
  | { kind: "timer" | "idle" | "broken" | "stuck" | "error" | (typeof ASIDES)[number]; text: string }
);

/** All that one run showed, in order. It ends with `idle` and what the observers gave, unless it was cut short. */
export type Trace = TraceEntry[];

const ENTRY = new RegExp(
  String.raw`^[ \t]*@(\d+) (?:(start|end|skip|expect|unoffered) (\d+)|look (\S+)|(timer|idle|broken|stuck|error|${ASIDES.join("|")}))(?: (.*)|[ \t]*)$`,
  "gm",
);

export function isAside({ kind }: { kind: string }): boolean {
  return ASIDES.some((each) => each === kind);
}

/** The trace that the same run gives when it is not watched. */
export function withoutStory(trace: Trace): Trace {
  return trace.filter(({ kind }) => !OF_THE_STORY.some((each) => each === kind));
}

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
