import { getOrInsert } from "../../base/collections";
import {
  AND,
  ATOM,
  asCount,
  asList,
  at,
  atom,
  COMPARISON,
  type Code,
  infix,
  integer,
  negation,
  ONE,
  OR,
  PRODUCT,
  SUM,
  type Tokens,
  times,
} from "./python";
import { ANNOTATIONS, DOT, integerOf, OPERATORS, type Sort, type Sorts } from "./sorts";
import { attribute, child, childrenOf, refuse, textOf, type Xml } from "./xml";

/** Operators that call each other twice, and products of sums, grow exponentially. */
const MAX_WORK = 3_000_000;
const MAX_DEPTH = 800;

export interface Variable {
  name: string;
  sort: Sort;
}

/** A term, and the arguments of the named operator that it is part of. */
interface Closure {
  xml: Xml;
  args: Map<Xml, Closure>;
}

type Value = Code & { sort?: Sort };

const INFIX = new Map<string, [operator: string, level: number]>(
  (
    [
      ["or", OR, "or"],
      ["and", AND, "and"],
      ["==", COMPARISON, "equality eq"],
      ["!=", COMPARISON, "inequality neq"],
      ["<", COMPARISON, "lessthan lt ltp lts"],
      ["<=", COMPARISON, "lessthanorequal leq leqs"],
      [">", COMPARISON, "greaterthan gt gtp gts"],
      [">=", COMPARISON, "greaterthanorequal geq geqs"],
      ["+", SUM, "addition stringconcatenation stringappend listconcatenation"],
      ["-", SUM, "subtraction"],
      ["*", PRODUCT, "mult"],
      ["//", PRODUCT, "div"],
      ["%", PRODUCT, "mod"],
    ] as const
  ).flatMap(([operator, level, tags]) =>
    tags.split(" ").map((tag) => [tag, [operator, level]] as [string, [string, number]]),
  ),
);

const MULTISETS = ["add", "subtract", "all", "empty", "numberof", "scalarproduct"];
const SORT_TAGS = /^(usersort|productsort|dot|bool|integer|natural|positive|string|list|finiteintrange)$/;

/** Translates the terms of symmetric and high-level nets into inscriptions. */
export class Terms {
  /** The variables met since it was last cleared. */
  readonly used = new Set<Variable>();
  private readonly variables = new Map<Xml, Variable>();
  private readonly loopNames: string[] = [];
  private loops = 0;
  private work = 0;
  private depth = 0;

  constructor(private readonly sorts: Sorts) {}

  condition(structure: Xml): string {
    this.loops = 0;
    return this.value({ xml: structure, args: new Map() }).text;
  }

  /** `patterns` gathers the variables that a token of that sort would give a value of their own sort. */
  tokens(structure: Xml, sort: Sort, patterns?: Set<Variable>): Tokens[] {
    this.loops = 0;
    return this.multiset({ xml: structure, args: new Map() }, sort, patterns).filter(
      ({ count }) => count.text !== "0",
    );
  }

  private charge(xml: Xml, work: number): void {
    this.work += work;
    if (this.work > MAX_WORK) refuse(xml, "The net's terms expand to too much.");
  }

  private deeper<T>({ xml }: Closure, translate: () => T): T {
    if (++this.depth > MAX_DEPTH)
      refuse(xml, "A term is nested too deeply, or an operator is defined by itself.");
    const result = translate();
    this.depth--;
    return result;
  }

  private operands({ xml, args }: Closure, count?: number): Closure[] {
    const operands = xml.children.filter(({ tag }) => !SORT_TAGS.test(tag) && !ANNOTATIONS.includes(tag));
    if (count !== undefined && operands.length !== count)
      refuse(
        xml,
        `<${xml.tag}> needs ${count === 1 ? "one term" : `${count} terms`}, and has ${operands.length}.`,
      );
    return operands.map((each) => ({ xml: each, args }));
  }

  private operatorOf(xml: Xml): Xml {
    return this.sorts.find(xml, "declaration", ...OPERATORS);
  }

  /** Looks through wrappers, parameters and named operators. */
  private resolve(term: Closure): Closure {
    return this.deeper(term, () => {
      const { xml, args } = term;
      this.charge(xml, 1);
      const isWrapper =
        ["structure", "subterm", "def"].includes(xml.tag) ||
        (xml.tag === "tuple" && xml.children.length === 1);
      if (isWrapper) return this.resolve(this.operands(term, 1)[0] as Closure);
      const argument =
        xml.tag === "variable" && args.get(this.sorts.find(xml, "refvariable", "variabledecl"));
      if (argument) return this.resolve(argument);
      if (xml.tag === "useroperator" && this.sorts.namesDot(xml))
        return { xml: { ...xml, tag: "dotconstant" }, args };
      const operator = xml.tag === "useroperator" ? this.operatorOf(xml) : undefined;
      if (operator?.tag === "arbitraryoperator")
        refuse(xml, `The operator ${attribute(xml, "declaration")} has no definition.`);
      if (operator?.tag !== "namedoperator") return term;
      const parameters = childrenOf(operator, "parameter").flatMap(({ children }) => children);
      const given = this.operands(term, parameters.length);
      const body = child(operator, "def") ?? refuse(operator, "<namedoperator> has no <def>.");
      return this.resolve({
        xml: body,
        args: new Map(parameters.map((each, index) => [each, given[index] as Closure])),
      });
    });
  }

  private variable(xml: Xml): Variable {
    const declaration = this.sorts.find(xml, "refvariable", "variabledecl");
    const sort = this.sorts.inside(declaration);
    const variable = getOrInsert(this.variables, declaration, () => ({
      name: this.sorts.names.take(declaration.attributes.get("name"), declaration.attributes.get("id")),
      sort,
    }));
    if (sort.kind !== "dot") this.used.add(variable);
    return variable;
  }

  private each(source: string): Tokens[] {
    this.loopNames[this.loops] ??= this.sorts.names.take("each");
    const variable = this.loopNames[this.loops++] as string;
    return [{ count: ONE, value: variable, loops: [{ variable, source }] }];
  }

  /** Where a partition's element stands for a token of the sort that it divides, it means all its members. */
  private subclass({ xml, args }: Closure, sort: Sort | undefined): Closure[] | undefined {
    const element = xml.tag === "useroperator" ? this.operatorOf(xml) : undefined;
    if (!sort || element?.tag !== "partitionelement" || this.sorts.member(element).sort === sort)
      return undefined;
    return this.operands({ xml: element, args });
  }

  private multiset(wrapped: Closure, sort?: Sort, patterns?: Set<Variable>): Tokens[] {
    const term = this.resolve(wrapped);
    const multiset = this.deeper(term, () => this.readMultiset(term, sort, patterns));
    this.charge(term.xml, multiset.length >> 4);
    return multiset;
  }

  private readMultiset(term: Closure, sort?: Sort, patterns?: Set<Variable>): Tokens[] {
    const { xml } = term;
    const operands = this.operands(term);
    const sum = (terms: Closure[], found?: Set<Variable>): Tokens[] =>
      terms.flatMap((each) => this.multiset(each, sort, found));
    const members = this.subclass(term, sort);
    if (members) return sum(members);
    if (xml.tag === "add" || xml.tag === "empty") return sum(operands, patterns);
    if (xml.tag === "subtract")
      return this.each(`without(${asList(sum(operands.slice(0, 1)))}, ${asList(sum(operands.slice(1)))})`);
    if (xml.tag === "all") {
      const all = this.sorts.inside(xml);
      return all.kind === "dot" ? this.dots(sort) : this.each(this.sorts.named(all));
    }
    if (xml.tag === "numberof" || xml.tag === "scalarproduct") {
      const count = operands.length > 1 ? this.value(operands.shift() as Closure) : ONE;
      const inner = sum(operands, /^[1-9]\d*$/.test(count.text) ? patterns : undefined);
      return inner.map((tokens) => ({ ...tokens, count: times(count, tokens.count) }));
    }
    if (xml.tag === "tuple" && operands.length > 0) return this.product(term, sort, patterns);
    const isDot = xml.tag === "variable" ? this.variable(xml).sort.kind === "dot" : xml.tag === "dotconstant";
    if (isDot || xml.tag === "tuple") return this.dots(sort);
    // Some tools write a plain place's weight as a bare number.
    if (xml.tag === "numberconstant" && sort?.kind === "dot")
      return [{ count: this.value(term), value: "0", loops: [] }];
    if (xml.tag === "variable" && this.variable(xml).sort.text === sort?.text)
      patterns?.add(this.variable(xml));
    const value = this.value(term, sort);
    if (sort?.kind === "dot" && value.sort?.kind !== "dot")
      refuse(xml, "A place of plain tokens is given a coloured one.");
    return [{ count: ONE, value: value.text, loops: [] }];
  }

  /** A plain place's tokens are only counted, so the dot is declared only if it is ever written. */
  private dots(sort: Sort | undefined): Tokens[] {
    return [{ count: ONE, value: sort?.kind === "dot" ? "0" : this.sorts.dot, loops: [] }];
  }

  /** The parts of a tuple may be multisets themselves, as in `(x, all)`. */
  private product(term: Closure, sort?: Sort, patterns?: Set<Variable>): Tokens[] {
    const found = new Set<Variable>();
    const columns = this.operands(term).map((part, index) => {
      const partSort = sort?.kind === "product" ? sort.parts[index] : undefined;
      return this.multiset(part, partSort?.kind === "dot" ? undefined : partSort, found);
    });
    this.charge(
      term.xml,
      columns.reduce((size, { length }) => size * length, columns.length),
    );
    const rows = columns.reduce<Tokens[][]>(
      (all, column) => all.flatMap((row) => column.map((last) => [...row, last])),
      [[]],
    );
    const tuples = rows.map((row) => ({
      count: row.map(({ count }) => count).reduce(times),
      value: `(${row.map(({ value }) => value).join(", ")})`,
      loops: row.flatMap(({ loops }) => loops),
    }));
    if (tuples.length > 0 && tuples.every(({ count, loops }) => count.text === "1" && loops.length === 0))
      for (const variable of found) patterns?.add(variable);
    return tuples;
  }

  private value(wrapped: Closure, sort?: Sort): Value {
    const term = this.resolve(wrapped);
    const value = this.deeper(term, () => this.readValue(term, sort));
    this.charge(term.xml, value.text.length >> 6);
    return value;
  }

  private neighbour(term: Closure, step: 1 | -1, wanted?: Sort): Value {
    const operand = this.value(this.operands(term, 1)[0] as Closure, wanted);
    const { sort } = operand;
    if (sort?.kind === "dot") return operand;
    if (sort?.kind === "bool") return { ...negation(operand), sort };
    if (sort?.kind !== "range") return { ...atom(`${step > 0 ? "succ" : "pred"}(${operand.text})`), sort };
    const plus = (code: Code, by: number): Code =>
      by === 0 ? code : infix(by > 0 ? "+" : "-", SUM, [code, integer(Math.abs(by))]);
    const offset = infix("%", PRODUCT, [
      plus(operand, step - sort.first),
      integer(sort.last - sort.first + 1),
    ]);
    return { ...plus(offset, sort.first), sort };
  }

  private operation(term: Closure, operator: string, level: number): Value {
    const operands = this.operands(term, level === COMPARISON ? 2 : undefined).map((each) =>
      this.resolve(each),
    );
    if (operands.length === 0) refuse(term.xml, `<${term.xml.tag}> has no terms.`);
    const joined = (translate: (operand: Closure) => Code): Code =>
      infix(operator, level, operands.map(translate));
    if (level !== COMPARISON) return joined((each) => this.value(each));
    if (operands.some(({ xml }) => MULTISETS.includes(xml.tag)))
      return joined((each) => atom(`sorted(${asList(this.multiset(each))})`));
    // The side that is not a constant knows the sort.
    const isSwapped = operands[0]?.xml.tag === "useroperator";
    const [known, other] = (isSwapped ? operands.toReversed() : operands) as [Closure, Closure];
    const first = this.value(known);
    const members = (operator === "==" || operator === "!=") && this.subclass(other, first.sort);
    if (members) return infix(operator === "==" ? "in" : "not in", level, [first, this.list(members)]);
    const second = this.value(other, first.sort);
    return infix(operator, level, isSwapped ? [second, first] : [first, second]);
  }

  private list(items: Closure[], [open, close] = "[]"): Code {
    return atom(open + items.map((item) => this.value(item).text).join(", ") + close);
  }

  private elementOf(term: Closure): Value {
    const partition = this.sorts.find(term.xml, "refpartition", "partition");
    const value = this.value(this.operands(term, 1)[0] as Closure);
    const elements = childrenOf(partition, "partitionelement");
    const names = elements.map((element) => this.sorts.member(element).text);
    const tests = elements.map(
      (xml) => infix("in", COMPARISON, [value, this.list(this.operands({ ...term, xml }))]).text,
    );
    return {
      ...atom(`[${names.join(", ")}][[${tests.join(", ")}].index(True)]`),
      sort: this.sorts.sortOf(partition),
    };
  }

  private readValue(term: Closure, wanted?: Sort): Value {
    const { xml } = term;
    const values = (count: number): [Value, Value, Value] =>
      this.operands(term, count).map((each) => this.value(each)) as [Value, Value, Value];
    const multisets = (count: number): [Tokens[], Tokens[]] =>
      this.operands(term, count).map((each) => this.multiset(each)) as [Tokens[], Tokens[]];
    const operation = INFIX.get(xml.tag);
    if (operation) return this.operation(term, ...operation);
    switch (xml.tag) {
      case "variable": {
        const { name, sort } = this.variable(xml);
        return { ...atom(sort.kind === "dot" ? this.sorts.dot : name), sort };
      }
      case "useroperator":
        return { ...this.sorts.member(this.operatorOf(xml), wanted), level: ATOM };
      case "dotconstant":
        return { ...atom(this.sorts.dot), sort: DOT };
      case "booleanconstant":
        return atom(/^(true|1)$/i.test(attribute(xml, "value").trim()) ? "True" : "False");
      case "numberconstant":
        return integer(integerOf(xml, "value"));
      case "finiteintrangeconstant":
        return {
          ...integer(integerOf(xml, "value")),
          sort: xml.children.length > 0 ? this.sorts.inside(xml) : wanted,
        };
      case "stringconstant":
        return atom(JSON.stringify(child(xml, "value")?.text ?? textOf(xml)));
      case "tuple":
        return this.list(this.operands(term), "()");
      case "successor":
      case "predecessor":
        return this.neighbour(term, xml.tag === "successor" ? 1 : -1, wanted);
      case "not":
        return negation(values(1)[0]);
      case "imply": {
        const [premise, conclusion] = values(2);
        return infix("or", OR, [negation(premise), conclusion]);
      }
      case "partitionelementof":
        return this.elementOf(term);
      case "cardinality":
        return asCount(multisets(1)[0]);
      case "cardinalityof": {
        const [whole, item] = this.operands(term, 2) as [Closure, Closure];
        return atom(`${asList(this.multiset(whole))}.count(${this.value(item).text})`);
      }
      case "contains": {
        const [whole, part] = multisets(2);
        return { text: `without(${asList(part)}, ${asList(whole)}) == []`, level: COMPARISON };
      }
      case "emptylist":
      case "makelist":
        return this.list(this.operands(term));
      case "listappend": {
        const [list, item] = values(2);
        return infix("+", SUM, [list, atom(`[${item.text}]`)]);
      }
      case "listlength":
      case "stringlength":
        return atom(`len(${values(1)[0].text})`);
      case "memberatindex": {
        const [list, index] = values(2);
        return atom(`${at(ATOM, list)}[${index.text}]`);
      }
      case "sublist":
      case "substring": {
        const [whole, start, length] = values(3);
        return atom(`${at(ATOM, whole)}[${start.text}:][:${length.text}]`);
      }
      default:
        return refuse(xml, `The operator <${xml.tag}> is not supported here.`);
    }
  }
}
