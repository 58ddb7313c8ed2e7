import { groupBy } from "../../base/collections";
import { isIdentifier } from "../../nets/language/lexer";
import type { Arc, Declaration } from "../../nets/net";
import type { LearnedEdge, LearnedOperation, LearnedSubject } from "../../runtime/learn-protocol";
import { BLOCKED } from "../oracle/trace";
import { isKnown } from "./behaviour";
import {
  constantResult,
  domainsOf,
  kindOfEdge,
  literalOf,
  type Plain,
  plainOf,
  type Rule,
  type StateWriter,
  tupleOf,
} from "./rules";
import { constant, isEqual, sortOf, type Term, type Values, Vocabulary } from "./terms";

const MAX_PLACES = 4;
const MAX_CANDIDATES = 12;
const MAX_CONJUNCTS = 3;
const MAX_RULES = 5;
const RESERVED =
  /^(task|lease|tag|result|which|new|waiters|(held|waiting)_.*|abs|all|any|bool|enumerate|int|len|list|max|min|range|reversed|sorted|str|sum|tuple|succ|pred|without|distinct|fresh)$/;

/** An edge in terms of the chosen fields. */
interface Sample {
  edge: LearnedEdge;
  values: Values;
  next?: Values;
}

function* subsets<T>(items: T[], size: number): Generator<T[]> {
  if (size === 0) yield [];
  else
    for (const [at, item] of items.entries())
      for (const rest of subsets(items.slice(at + 1), size - 1)) yield [item, ...rest];
}

function candidatesOf({ states }: LearnedSubject): string[] {
  const [first = {}] = states;
  return Object.entries(first)
    .filter(
      ([name, value]) =>
        typeof value !== "string" &&
        isIdentifier(name) &&
        states.every((each) => each[name] !== undefined && sortOf(each[name]) === sortOf(value)),
    )
    .filter(([name, value]) => states.some((each) => !isEqual(each[name], value)))
    .map(([name]) => name)
    .slice(0, MAX_CANDIDATES);
}

/** Whether those fields tell all that a call's outcome, and they themselves after it, depend on. */
function suffice(fields: string[], { states }: LearnedSubject, operations: LearnedOperation[]): boolean {
  const keys = states.map((state) => JSON.stringify(fields.map((name) => state[name])));
  return operations.every(({ edges }) => {
    const seen = new Map<string, string>();
    return edges.filter(isKnown).every(({ state, args, outcome, to }) => {
      const [key, effect] = [`${keys[state]} ${args}`, `${outcome} ${keys[to ?? state]}`];
      return (seen.get(key) ?? seen.set(key, effect).get(key)) === effect;
    });
  });
}

/** A conjunction that holds of all the first and of none of the second. */
function guardFor(vocabulary: Vocabulary, inside: Sample[], outside: Sample[]): Term[] | undefined {
  const holding = vocabulary
    .conditions()
    .filter((term) => inside.every(({ values }) => term.value(values) === true));
  const guard: Term[] = [];
  for (let left = outside; left.length > 0; ) {
    const rests = holding.map((term) => left.filter(({ values }) => term.value(values) === true));
    const least = Math.min(...rests.map(({ length }) => length));
    const best = rests.findIndex(({ length }) => length === least);
    if (guard.length === MAX_CONJUNCTS || best < 0 || least === left.length) return undefined;
    guard.push(holding[best] as Term);
    left = rests[best] as Sample[];
  }
  return guard;
}

function termFor(
  vocabulary: Vocabulary,
  samples: Sample[],
  wanted: (sample: Sample) => Plain | undefined,
  first: Term[] = [],
): Term | undefined {
  const example = wanted(samples[0] as Sample) as Plain;
  const terms = vocabulary.terms(sortOf(example));
  const ordered = [...first, constant(example), ...terms];
  return ordered.find((term) => samples.every((each) => isEqual(term.value(each.values), wanted(each))));
}

class Fitter {
  readonly declarations: Declaration[] = [];
  /** The variable of each field, which is also its place. */
  readonly names: Map<string, string>;
  private readonly known: Set<string>;

  constructor(
    private readonly subject: LearnedSubject,
    private readonly fields: string[],
    taken: Set<string>,
  ) {
    this.names = new Map(
      fields.map((name) => [name, taken.has(name) || RESERVED.test(name) ? `own_${name}` : name]),
    );
    this.known = new Set(subject.states.map((_, at) => this.textOf(this.valuesOf(at))));
  }

  valuesOf(state: number): Values {
    return Object.fromEntries(
      this.fields.map((name) => [this.names.get(name), this.subject.states[state]?.[name]]),
    );
  }

  private textOf(values: Values): string {
    return tupleOf(Object.values(values).map(literalOf));
  }

  private samplesOf({ parameters, edges }: LearnedOperation): Sample[] {
    const samples = edges
      .toSorted((a, b) => Number(isKnown(a)) - Number(isKnown(b)))
      .map((edge): [string, Sample] => {
        const values = {
          ...this.valuesOf(edge.state),
          ...Object.fromEntries(parameters.map((name, at) => [name, edge.args[at] as Plain])),
        };
        return [
          JSON.stringify(values),
          { edge, values, next: isKnown(edge) ? this.valuesOf(edge.to ?? edge.state) : undefined },
        ];
      });
    return [...new Map(samples).values()];
  }

  /** Keeps a transition within the states that were seen. */
  private bound(updates: Term[]): string {
    if (this.declarations.length === 0)
      this.declarations.push({
        kind: "const",
        name: "SEEN",
        value: `[${[...this.known].join(", ")}]`,
        comment: `The values of ${tupleOf([...this.names.values()])} that were seen.`,
      });
    return `${tupleOf(updates.map(({ text }) => text))} in SEEN`;
  }

  private ruleFor(
    operation: LearnedOperation,
    vocabulary: Vocabulary,
    inside: Sample[],
    all: Sample[],
  ): Rule | undefined {
    const { edge: example } = inside[0] as Sample;
    const variables = [...this.names.values()];
    const updates = variables.map((name) =>
      termFor(vocabulary, inside, ({ next }) => next?.[name], [
        { text: name, value: (values) => values[name] },
      ]),
    );
    const isFixed = inside.every(({ edge }) => edge.outcome === example.outcome);
    const result = isFixed ? undefined : termFor(vocabulary, inside, ({ edge }) => plainOf(edge.outcome));
    // A string would be printed without its quotes.
    if (
      !updates.every((each) => each !== undefined) ||
      (!isFixed && (!result || typeof plainOf(example.outcome) === "string"))
    )
      return undefined;
    const others = all.filter((each) => !inside.includes(each));
    const exact = guardFor(vocabulary, inside, others);
    const leaves = ({ values }: Sample) =>
      !this.known.has(tupleOf(updates.map((each) => literalOf(each.value(values) ?? ""))));
    const guard =
      exact ??
      guardFor(
        vocabulary,
        inside,
        others.filter((each) => each.next || !leaves(each)),
      );
    if (!guard) return undefined;
    const guards = [...guard.map(({ text }) => text), ...(exact ? [] : [this.bound(updates)])];
    const used = new Set(
      [
        ...guards,
        result?.text,
        ...updates.filter(({ text }, at) => text !== variables[at]).map(({ text }) => text),
      ]
        .join(" ")
        .match(/\p{IDC}+/gu),
    );
    const arcs = variables.flatMap((place, at): Arc[] => {
      const inscription = updates[at]?.text;
      if (inscription === place) return used.has(place) ? [{ kind: "read", place, inscription }] : [];
      return [
        { kind: "input", place, inscription: place },
        { kind: "output", place, inscription },
      ];
    });
    const returned = result
      ? isIdentifier(result.text)
        ? { result: result.text, clauses: [] }
        : { result: "result", clauses: [`result = ${result.text}`] }
      : example.isRaised || example.outcome === BLOCKED
        ? { clauses: [] }
        : constantResult(example.outcome);
    return {
      example,
      ...returned,
      clauses: [...argumentClauses(operation), ...returned.clauses],
      guards,
      arcs,
    };
  }

  /** One rule if that will do, or else one for each outcome, or for each side of a condition. */
  private split(
    operation: LearnedOperation,
    vocabulary: Vocabulary,
    inside: Sample[],
    all: Sample[],
  ): Rule[] | undefined {
    const fit = (parts: Sample[][]): Rule[] | undefined => {
      const rules: Rule[] = [];
      for (const part of parts) {
        const rule = this.ruleFor(operation, vocabulary, part, all);
        if (!rule) return undefined;
        rules.push(rule);
      }
      return rules;
    };
    const by = (key: (sample: Sample) => unknown) => [...groupBy(inside, key).values()];
    const ways = [
      [inside],
      by(({ edge }) => edge.outcome),
      by(({ edge }) => edge.to === edge.state),
      by(({ edge }) => `${edge.outcome} ${edge.args}`),
      ...vocabulary
        .conditions()
        .slice(0, 60)
        .map((term) => by(({ values }) => term.value(values)))
        .filter(({ length }) => length === 2),
    ];
    for (const parts of ways) {
      const rules = parts.length <= MAX_RULES ? fit(parts) : undefined;
      if (rules) return rules;
    }
    return undefined;
  }

  rulesOf(operation: LearnedOperation): Rule[] | undefined {
    const all = this.samplesOf(operation);
    const vocabulary = new Vocabulary(all.map(({ values }) => values));
    const groups = [
      ...groupBy(
        all.filter(({ next }) => next),
        ({ edge }) => kindOfEdge(edge),
      ).values(),
    ];
    const rules = groups.map((inside) => this.split(operation, vocabulary, inside, all));
    return rules.every((each) => each !== undefined) && rules.flat().length <= MAX_RULES
      ? rules.flat()
      : undefined;
  }

  start(): StateWriter["start"] | undefined {
    const { parameters, starts } = this.subject;
    const samples = starts.map(({ args, state }) => ({
      edge: { state, args } as LearnedEdge,
      values: Object.fromEntries(parameters.map((name, at) => [name, args[at] as Plain])),
      next: this.valuesOf(state),
    }));
    const vocabulary = new Vocabulary(samples.map(({ values }) => values));
    const arcs = [...this.names.values()].map(
      (place): Arc => ({
        kind: "output",
        place,
        inscription: termFor(vocabulary, samples, ({ next }) => next?.[place])?.text,
      }),
    );
    return arcs.every(({ inscription }) => inscription)
      ? { clauses: domainsOf(parameters, starts), guards: [], arcs }
      : undefined;
  }
}

/** Only the combinations that were tried. */
function argumentClauses({ parameters, edges }: LearnedOperation): string[] {
  const cases = [...new Set(edges.map(({ args }) => tupleOf(args.map(literalOf))))];
  const sizes = parameters.map((_, at) => new Set(edges.map(({ args }) => args[at])).size);
  if (cases.length === sizes.reduce((product, size) => product * size, 1))
    return domainsOf(parameters, edges);
  return [`given in [${cases.join(", ")}]`, ...parameters.map((name, at) => `${name} = given[${at}]`)];
}

/**
 * Gives each field that matters a place, and each call a guard and formulas that agree with all its edges. It gives
 * nothing if no small ones do.
 */
export function formulaWriter(
  subject: LearnedSubject,
  operations: LearnedOperation[],
): StateWriter | undefined {
  const candidates = candidatesOf(subject);
  const taken = new Set(operations.flatMap(({ parameters }) => parameters));
  let tries = 0;
  for (let size = 0; size <= MAX_PLACES; size++)
    for (const fields of subsets(candidates, size)) {
      if (!suffice(fields, subject, operations)) continue;
      if (++tries > MAX_CANDIDATES) return undefined;
      const fitter = new Fitter(subject, fields, taken);
      const start = fitter.start();
      const rules = new Map<LearnedOperation, Rule[] | undefined>();
      if (!start || !operations.every((each) => rules.set(each, fitter.rulesOf(each)).get(each))) continue;
      const places = Object.entries(fitter.valuesOf(0)).map(([name, value]) => ({
        name,
        type: sortOf(value).replace("list", "list[int]"),
      }));
      const declarations = [...rules.values()]
        .flat()
        .some((rule) => rule?.guards.at(-1)?.endsWith(" in SEEN"))
        ? fitter.declarations
        : [];
      return { places, declarations, start, rulesOf: (operation) => rules.get(operation) ?? [], legend: [] };
    }
  return undefined;
}
