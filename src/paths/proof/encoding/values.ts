import { axiom, define, fresh, guarded, havoc, need, type Script } from "./script";
import { and, apply, ite, not, or, type Sort, type Term } from "./terms";
import { type Kind, of, RAISES, type Value, type Variant } from "./variants";

// Operations on symbolic values that declare or define something in the script.

const SORTS: Partial<Record<Kind, Sort>> = {
  bool: "Bool",
  int: "Int",
  real: "Real",
  str: "String",
  sequence: "Int",
  object: "Int",
};

function restrict(value: Value, when: Term): Value {
  return value.map((variant) => ({ ...variant, when: and(when, variant.when) }));
}

/** Leaves one variant of each kind. */
function merge(script: Script, variants: Variant[]): Value {
  const byKind = new Map<Kind, Variant>();
  for (const variant of variants.filter(({ when }) => when !== "false")) {
    const { kind, when, term } = variant;
    const other = byKind.get(kind);
    byKind.set(
      kind,
      other ? { kind, when: or(when, other.when), term: ite(when, term, other.term) } : variant,
    );
  }
  return [...byKind.values()].map(({ kind, when, term }) => ({
    kind,
    when: define(script, "Bool", when),
    term: define(script, SORTS[kind] ?? "Bool", term),
  }));
}

export function choose(script: Script, test: Term, chosen: Value, otherwise: Value): Value {
  return merge(script, [...restrict(chosen, test), ...restrict(otherwise, not(test))]);
}

export function anyOf(script: Script, values: Value[]): Value {
  return values.reduceRight((rest, value) => choose(script, fresh(script, "Bool"), value, rest));
}

/** Any value of one of the kinds. */
export function arbitrary(script: Script, kinds: Kind[]): Value {
  const one = (kind: Kind): Value => {
    const sort = SORTS[kind];
    const term = sort && fresh(script, sort);
    if (term && kind === "sequence") axiom(script, apply("sized", term));
    return of(kind, term);
  };
  return anyOf(script, kinds.map(one));
}

/** All that is known of it is that it stays None, or stays something else. */
export function unknown(script: Script): Value {
  return arbitrary(script, ["none", "opaque"]);
}

/** The result of code that the model does not cover. */
export function unknownEffect(script: Script): Value {
  havoc(script);
  return unknown(script);
}

/** Applies an operation to each variant. The statement needs it not to be one for which that raises. */
export function mapVariants(script: Script, value: Value, operation: (variant: Variant) => Value): Value {
  const results = value.flatMap((variant) => {
    const result = guarded(script, variant.when, () => operation(variant));
    if (result === RAISES) need(script, not(variant.when));
    return restrict(result, variant.when);
  });
  return merge(script, results);
}

export function mapPairs(
  script: Script,
  left: Value,
  right: Value,
  operation: (left: Variant, right: Variant) => Value,
): Value {
  return mapVariants(script, left, (first) =>
    mapVariants(script, right, (second) => operation(first, second)),
  );
}

export function sizeOf(script: Script, { kind, term }: Variant): Term {
  if (kind === "str") return apply("str.len", term);
  const size = apply("size", String(script.epoch), term);
  axiom(script, apply(">=", size, "0"));
  return size;
}

function truthOfVariant(script: Script, variant: Variant): Term {
  switch (variant.kind) {
    case "none":
      return "false";
    case "nan":
      return "true";
    case "bool":
      return variant.term;
    case "int":
      return not(apply("=", variant.term, "0"));
    case "real":
      return not(apply("=", variant.term, "0.0"));
    case "opaque":
      havoc(script);
      return fresh(script, "Bool");
    default:
      return apply(">", sizeOf(script, variant), "0");
  }
}

export function truthOf(script: Script, value: Value): Term {
  return define(script, "Bool", or(...value.map((each) => and(each.when, truthOfVariant(script, each)))));
}
