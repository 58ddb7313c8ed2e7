import { literalOf, type Plain } from "./rules";

/** The values of a state's fields and of a call's arguments, by their variables. */
export type Values = Record<string, Plain>;

/** An expression of the net, with its meaning. It gives nothing where it would raise. */
export interface Term {
  text: string;
  value(values: Values): Plain | undefined;
}

export type Sort = "int" | "bool" | "str" | "list";

const MAX_CONSTANTS = 12;

export function sortOf(value: Plain): Sort {
  if (Array.isArray(value)) return "list";
  return typeof value === "number" ? "int" : typeof value === "boolean" ? "bool" : "str";
}

export function isEqual(a: Plain | undefined, b: Plain | undefined): boolean {
  return Array.isArray(a) && Array.isArray(b) ? a.join() === b.join() : a === b;
}

export function constant(value: Plain): Term {
  return { text: literalOf(value), value: () => value };
}

function variable(name: string): Term {
  return { text: name, value: (values) => values[name] };
}

function derived<A extends Plain, B extends Plain = A>(
  text: string,
  a: Term,
  b: Term,
  compute: (a: A, b: B) => Plain | undefined,
): Term {
  return {
    text,
    value(values) {
      const [first, second] = [a.value(values), b.value(values)];
      return first === undefined || second === undefined ? undefined : compute(first as A, second as B);
    },
  };
}

function pairs<T>(items: T[]): [T, T][] {
  return items.flatMap((a) => items.flatMap((b): [T, T][] => (a === b ? [] : [[a, b]])));
}

/** The small expressions over some variables, the simplest first. */
export class Vocabulary {
  private readonly variables: Record<Sort, Term[]> = { int: [], bool: [], str: [], list: [] };

  constructor(private readonly samples: Values[]) {
    for (const [name, value] of Object.entries(samples[0] ?? {}))
      this.variables[sortOf(value)].push(variable(name));
  }

  private get numbers(): Term[] {
    const { int, list } = this.variables;
    return [
      ...int,
      ...list.map((each) => derived<number[]>(`len(${each.text})`, each, each, ({ length }) => length)),
    ];
  }

  terms(sort: Sort): Term[] {
    const { int, list, bool } = this.variables;
    if (sort === "str") return this.variables.str;
    if (sort === "bool") return [...bool, ...this.conditions()];
    const ofList = (text: string, each: Term, compute: (items: number[]) => Plain | undefined) =>
      derived<number[]>(`${each.text}${text}`, each, each, compute);
    if (sort === "list")
      return [
        ...list,
        ...list.flatMap((each) => [
          ofList("[1:]", each, (items) => items.slice(1)),
          ofList("[:-1]", each, (items) => items.slice(0, -1)),
        ]),
        ...list.flatMap((items) =>
          int.flatMap((item) => [
            derived<number[], number>(`${items.text} + [${item.text}]`, items, item, (a, b) => [...a, b]),
            derived<number[], number>(`[${item.text}] + ${items.text}`, items, item, (a, b) => [b, ...a]),
            derived<number[], number>(`${items.text}[1:] + [${item.text}]`, items, item, (a, b) => [
              ...a.slice(1),
              b,
            ]),
          ]),
        ),
      ];
    const { numbers } = this;
    const operands = [...pairs(numbers), ...numbers.map((each): [Term, Term] => [each, constant(1)])];
    return [
      ...numbers,
      ...list.flatMap((each) => [
        ofList("[0]", each, (items) => items[0]),
        ofList("[-1]", each, (items) => items.at(-1)),
      ]),
      ...operands.flatMap(([a, b]) => [
        derived<number>(`${a.text} + ${b.text}`, a, b, (x, y) => x + y),
        derived<number>(`${a.text} - ${b.text}`, a, b, (x, y) => x - y),
      ]),
      ...list.map((each) =>
        derived<number[]>(`sum(${each.text})`, each, each, (items) =>
          items.reduce((sum, item) => sum + item, 0),
        ),
      ),
    ];
  }

  private compared(term: Term, operators: Record<string, (a: number, b: number) => boolean>): Term[] {
    const seen = new Set(this.samples.map((values) => term.value(values) as number));
    const values = [...seen].filter((each) => each !== undefined).sort((a, b) => a - b);
    const few =
      values.length > MAX_CONSTANTS
        ? [...values.slice(0, MAX_CONSTANTS / 2), ...values.slice(-MAX_CONSTANTS / 2)]
        : values;
    return Object.entries(operators).flatMap(([sign, holds]) =>
      few.map((value) => derived(`${term.text} ${sign} ${value}`, term, constant(value), holds)),
    );
  }

  conditions(): Term[] {
    const { bool, int, list, str } = this.variables;
    const { numbers } = this;
    const [less, atMost, equal] = [
      (a: number, b: number) => a < b,
      (a: number, b: number) => a <= b,
      (a: number, b: number) => a === b,
    ];
    const [more, differs] = [(a: number, b: number) => a > b, (a: number, b: number) => a !== b];
    const sums = pairs(int).map(([a, b]) => derived<number>(`${a.text} + ${b.text}`, a, b, (x, y) => x + y));
    return [
      ...bool.flatMap((each) => [each, derived<boolean>(`not ${each.text}`, each, each, (value) => !value)]),
      ...numbers.flatMap((each) => this.compared(each, { "==": equal, ">": more, "<": less })),
      ...Object.entries({ "<": less, "==": equal, "<=": atMost, "!=": differs }).flatMap(([sign, holds]) =>
        pairs(numbers).map(([a, b]) => derived(`${a.text} ${sign} ${b.text}`, a, b, holds)),
      ),
      ...list.flatMap((items) =>
        int.flatMap((item) =>
          [true, false].map((is) =>
            derived<number[], number>(
              `${item.text} ${is ? "in" : "not in"} ${items.text}`,
              items,
              item,
              (a, b) => a.includes(b) === is,
            ),
          ),
        ),
      ),
      ...str.flatMap((each) =>
        [...new Set(this.samples.map((values) => each.value(values) as string))].map((word) =>
          derived(`${each.text} == ${literalOf(word)}`, each, constant(word), (a, b) => a === b),
        ),
      ),
      ...sums.flatMap((each) => this.compared(each, { "<=": atMost })),
    ];
  }
}
