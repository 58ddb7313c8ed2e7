import { counted, listed } from "../../base/text/plurals";
import type { Arc, Net, Place, Transition } from "../../nets/net";
import type { LearnedOperation, LearnedSubject } from "../../runtime/learn-protocol";
import { BLOCKED, OK } from "../oracle/trace";
import { behaviourOf, canBlock, type Ending, type Repairs, refusalsOf } from "./behaviour";
import { formulaWriter } from "./formulas";
import { LEARNED } from "./label";
import { notesOf } from "./repair";
import {
  constantResult,
  domainsOf,
  literalOf,
  type Plain,
  type Rule,
  type StateWriter,
  tupleOf,
} from "./rules";
import { tableWriter } from "./table";
import { sortOf } from "./terms";

const WAITERS = "waiters";

type Parts = Partial<Pick<Rule, "clauses" | "guards" | "arcs">>;

function endingOf({ outcome, isRaised }: Ending, result: string | undefined): string {
  if (isRaised) return ` raises ${outcome.replace(/\P{IDC}/gu, "_")}`;
  return result === undefined || result === OK ? "" : ` returns ${result}`;
}

export function boundsOf({ name, isProgram, states, depth, operations }: LearnedSubject): string {
  const given = (args: Plain[]) => `${name}(${args.map(literalOf).join(", ")})`;
  if (isProgram)
    return `It was called as ${listed(operations.flatMap(({ edges }) => edges.map(({ args }) => given(args))))}, with each thread or task running for as long as it could.`;
  const reach =
    depth === null
      ? "That is all that they reach"
      : `They lie up to ${counted(depth, "call")} from the start, and a run that goes further is judged only so far`;
  return `Each call was tried alone, with a few small arguments, in ${counted(states.length, "state")}. ${reach}.`;
}

class NetWriter {
  private readonly transitions: Transition[] = [];
  private readonly places: Place[] = [];
  private readonly calls: LearnedOperation[];
  private readonly readers: LearnedOperation[];
  private readonly states: StateWriter;
  private readonly extras: Repairs["extras"];
  private readonly countsWaiters: boolean;

  constructor(
    private readonly subject: LearnedSubject,
    private readonly repairs: Repairs,
  ) {
    ({ calls: this.calls, readers: this.readers } = behaviourOf(subject, repairs));
    const all = [...this.calls, ...this.readers];
    const isPlain = !repairs.usesTable && !all.some((each) => this.hasTags(each));
    this.states =
      (isPlain && formulaWriter(subject, all)) || tableWriter(subject, all, (each) => this.hasTags(each));
    const mayLeave = !subject.usesThreads || this.calls.some(({ givesUp }) => givesUp);
    const refusals = this.calls.flatMap((each) =>
      (mayLeave && !each.givesUp ? refusalsOf(each, this.calls) : []).map((ending) => ({
        ...ending,
        operation: each.name,
      })),
    );
    this.extras = [...refusals, ...repairs.extras];
    this.countsWaiters =
      this.calls.some(canBlock) && this.extras.length + repairs.polite.length + repairs.resting.length > 0;
  }

  /** Whether its resources differ, as the locks of two keys do. */
  private hasTags({ name, release }: LearnedOperation): boolean {
    const giver = this.calls.find((each) => each.isRelease && each.name === (release ?? name));
    return new Set(giver?.edges.map(({ tag }) => tag)).size > 1;
  }

  private add(stem: string, api: string, ...parts: Parts[]): void {
    const isTaken = (name: string) =>
      [...this.transitions, ...this.places, ...this.states.places].some((each) => each.name === name);
    let name = stem;
    for (let count = 2; isTaken(name); count++) name = `${stem}_${count}`;
    this.transitions.push({
      name,
      api,
      variables: [...new Set(parts.flatMap(({ clauses = [] }) => clauses))].join(", "),
      guard: parts.flatMap(({ guards = [] }) => guards).join(" and "),
      arcs: parts.flatMap(({ arcs = [] }) => arcs),
    });
  }

  private place(name: string, type?: string): string {
    if (!this.places.some((each) => each.name === name)) this.places.push({ name, type });
    return name;
  }

  private resource(operation: LearnedOperation, kind: "input" | "output"): Parts {
    const isTagged = this.hasTags(operation);
    const several = this.calls.filter(({ isRelease }) => isRelease).length > 1;
    const name = several ? `held_for_${operation.release ?? operation.name}` : "held_leases";
    return {
      arcs: [
        {
          kind,
          place: this.place(name, isTagged ? "tuple[Lease, str]" : "Lease"),
          inscription: isTagged ? "(lease, tag)" : "lease",
        },
      ],
    };
  }

  private waiting({ name, parameters, edges, release }: LearnedOperation, kind: "input" | "output"): Parts {
    const sorts = (edges[0]?.args ?? []).map(sortOf);
    const types = ["Task", ...sorts, ...(release ? ["Lease"] : [])];
    const place = this.place(`waiting_${name}`, types.length > 1 ? `tuple[${types.join(", ")}]` : "Task");
    const arcs: Arc[] = [
      { kind, place, inscription: tupleOf(["task", ...parameters, ...(release ? ["lease"] : [])]) },
    ];
    return {
      clauses: kind === "output" ? ["task = fresh(Task)"] : [],
      arcs: this.countsWaiters ? [...arcs, { kind, place: this.place(WAITERS) }] : arcs,
    };
  }

  private addCalls(operation: LearnedOperation): void {
    const { name, parameters, edges, release, isRelease, givesUp, whileBusy } = operation;
    const given = [...parameters, ...(release || isRelease ? ["lease"] : [])];
    const call = `call ${name}${given.length > 0 ? `(${given.join(", ")})` : ""}`;
    const fresh: Parts = { clauses: release ? ["lease = fresh(Lease)"] : [] };
    const anyArguments: Parts = { clauses: domainsOf(parameters, edges) };
    const whileWaiting: Parts = { arcs: [{ kind: "read", place: WAITERS }] };
    const returned = isRelease ? this.resource(operation, "input") : {};
    const isPolite = this.repairs.polite.includes(name) && this.countsWaiters;
    // A release that has begun has given its resource up, so only other calls are left to wait.
    const blocks = canBlock(operation) && !isRelease;
    for (const rule of this.states.rulesOf(operation)) {
      const { example, result } = rule;
      if (example.outcome === BLOCKED) {
        if (blocks)
          this.add(
            `${name}_blocks`,
            `${call} blocks else unknown`,
            fresh,
            rule,
            this.waiting(operation, "output"),
          );
        continue;
      }
      const ending = endingOf(example, result);
      const stem = example.isRaised ? `${name}_raises` : name;
      const taken = release && example.tag !== null ? this.resource(operation, "output") : {};
      this.add(stem, `${call}${ending} else unknown`, fresh, rule, returned, taken);
      if (!blocks) continue;
      const resumed = [this.waiting(operation, "input"), rule, taken];
      const alone: Parts = {
        arcs: isPolite ? [{ kind: "inhibitor", place: WAITERS, inscription: "2" }] : [],
      };
      this.add(`${stem}_resumes`, `resume ${name}${ending}`, ...resumed, alone);
      if (isPolite) this.add(`${stem}_may_resume`, `may resume ${name}${ending}`, ...resumed);
    }
    if (blocks && !this.subject.usesThreads)
      this.add(`${name}_cancelled`, `cancel ${name}`, this.waiting(operation, "input"));
    // With refusals about, a call may also hold its resource for a while before it returns.
    if (blocks && (isPolite || this.extras.length > 0))
      this.add(
        `${name}_may_block`,
        `may ${call} blocks`,
        fresh,
        anyArguments,
        this.waiting(operation, "output"),
      );
    const optional = (stem: string, api: string, ending: Ending, ...parts: Parts[]): void => {
      const fixed = ending.isRaised ? { clauses: [], result: undefined } : constantResult(ending.outcome);
      this.add(stem, `may ${api}${endingOf(ending, fixed.result)}`, ...parts, fixed);
    };
    if (givesUp) optional(`${name}_gives_up`, call, givesUp, fresh, anyArguments);
    for (const ending of whileBusy)
      optional(`${name}_while_busy`, call, ending, fresh, { clauses: domainsOf(parameters, [ending]) });
    for (const extra of this.countsWaiters && !isRelease
      ? this.extras.filter((each) => each.operation === name)
      : []) {
      optional(`${name}_beside_a_waiter`, call, extra, fresh, anyArguments, whileWaiting);
      if (blocks) optional(`${name}_is_woken`, `resume ${name}`, extra, this.waiting(operation, "input"));
    }
  }

  private addReader(operation: LearnedOperation): void {
    const isResting = this.countsWaiters && this.repairs.resting.includes(operation.name);
    const alone: Parts = { arcs: isResting ? [{ kind: "inhibitor", place: this.place(WAITERS) }] : [] };
    for (const rule of this.states.rulesOf(operation)) {
      const raised = rule.example.isRaised ? constantResult(rule.example.outcome) : undefined;
      this.add(
        `read_${operation.name}`,
        `observe ${operation.name} returns ${raised?.result ?? rule.result}`,
        rule,
        raised ?? {},
        alone,
      );
    }
  }

  write(): Net {
    const { subject, states } = this;
    this.places.push({ name: "new", tokens: "1" });
    const given = subject.parameters.length > 0 ? `(${subject.parameters.join(", ")})` : "";
    this.add("set_up", `call set_up${given}`, { arcs: [{ kind: "input", place: "new" }] }, states.start);
    if (this.countsWaiters) this.place(WAITERS);
    for (const each of this.calls) this.addCalls(each);
    for (const each of this.readers) this.addReader(each);
    const identities = ["Task", "Lease"].filter((name) =>
      this.places.some(({ type }) => type?.includes(name)),
    );
    const [first, ...rest] = states.places;
    return {
      declarations: [
        ...identities.map((name) => ({ kind: "identity" as const, name })),
        ...states.declarations,
      ],
      places: [...this.places, ...(first ? [{ ...first, comment: states.legend.join("\n") }] : []), ...rest],
      transitions: this.transitions,
      invariants: [],
    };
  }
}

function programNet({ operations }: LearnedSubject): Net {
  const transitions = operations.flatMap(({ name, parameters, edges }) => {
    // If one result is unknown, the adapter cannot tell which to leave out.
    const isCompared = edges.every(({ outcome }) => outcome !== "");
    return edges.map(({ args, outcome }, at): Transition => {
      const { result, clauses } = constantResult(isCompared ? outcome : OK);
      return {
        name: at > 0 ? `${name}_${at + 1}` : name.replace(/^not_run$/, "run"),
        api: `call ${name}${parameters.length > 0 ? `(${parameters.join(", ")})` : ""}${endingOf({ outcome, isRaised: false }, result)} else unknown`,
        variables: [
          ...parameters.map((each, index) => `${each} = ${literalOf(args[index] as Plain)}`),
          ...clauses,
        ].join(", "),
        arcs: [{ kind: "input", place: "not_run" }],
      };
    });
  });
  return { declarations: [], places: [{ name: "not_run", tokens: "1" }], transitions, invariants: [] };
}

/** The net that allows what the subject did when its calls came one at a time. A call waits until a new one would go ahead. */
export function learnedNet(subject: LearnedSubject, repairs: Repairs): Net {
  const comment = [
    `${LEARNED} ${subject.name}. It says what the code does, which may not be what it should do.`,
    boundsOf(subject),
    ...notesOf(subject, repairs),
  ].join("\n");
  return {
    name: subject.name,
    comment,
    ...(subject.isProgram ? programNet(subject) : new NetWriter(subject, repairs).write()),
  };
}
