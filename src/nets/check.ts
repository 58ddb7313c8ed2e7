import { collectingProblems, type Origin, siteOf, wholeOf } from "./binding/planner";
import { checkTransition } from "./binding/transition";
import type { CheckedNet, CheckedPlace } from "./checked";
import { type Bag, EMPTY_BAG } from "./language/bag";
import { definitionOf, readType } from "./language/declarations";
import { compileTest } from "./language/expressions";
import { isIdentifier } from "./language/lexer";
import { parseExpression, parseTerms } from "./language/parser";
import { type Definition, type Globals, newGlobals, Scope } from "./language/scope";
import { SourceError, type Span, WILDCARD } from "./language/syntax";
import { compileCount, compileTerms, compileWeight } from "./language/terms";
import { finalTokens } from "./marking";
import {
  type Declaration,
  describeProblem,
  type Field,
  type Net,
  NetError,
  type Place,
  type Problem,
} from "./net";

export type { CheckedNet };

function declare(declaration: Declaration, globals: Globals, problems: Problem[]): void {
  const { name, value = "" } = declaration;
  const origin: Origin = { element: { kind: "declaration", name }, field: "value", text: value };
  const fault = globals.names.has(name)
    ? `${name} is taken already.`
    : (!isIdentifier(name) || name === WILDCARD) && `${name} cannot be used as a name in Python.`;
  if (fault) {
    problems.push({ element: origin.element, field: "name", start: 0, end: name.length, message: fault });
    return;
  }
  const definition = collectingProblems(problems, origin, () => definitionOf(declaration, globals));
  const why = `The declaration of ${name} has a mistake.`;
  globals.names.set(name, definition ?? { kind: "unusable", why });
}

function checkPlace(source: Place, index: number, globals: Globals, problems: Problem[]) {
  const { name } = source;
  const read = <T>(field: Field & keyof Place, work: (text: string, whole: Span) => T): T | undefined => {
    const text = source[field] ?? "";
    const origin: Origin = { element: { kind: "place", name }, field, text };
    return text.trim() ? collectingProblems(problems, origin, () => work(text, wholeOf(origin))) : undefined;
  };
  const scope = new Scope(globals, { namesIdentities: true });
  const type = read("type", (text) => readType(text, globals));
  const isUsable = type !== undefined || !source.type?.trim();
  const capacity =
    read("capacity", (text) => {
      const node = parseExpression(text);
      return scope.now(compileCount(node, scope), node);
    }) ?? Infinity;
  const tokens = read("tokens", (text, whole): Bag => {
    if (!isUsable) return EMPTY_BAG;
    const terms = parseTerms(text);
    if (!type && terms.length > 1)
      throw new SourceError("A plain place starts with a number of tokens. Or give it a type.", whole);
    const bag = scope.now(
      type ? compileTerms(terms, type, scope) : compileWeight(parseExpression(text), scope),
      whole,
    );
    if (bag.size > capacity)
      throw new SourceError(`These are ${bag.size} tokens, and the capacity is ${capacity}.`, whole);
    return bag;
  });
  read("final", (_, whole) => {
    if (source.type?.trim()) throw new SourceError("Only a plain place can have final tokens.", whole);
    if (!finalTokens(source))
      throw new SourceError("Expected a number of tokens, or one for each final marking.", whole);
  });
  const place: CheckedPlace = { name, index, type, capacity };
  return { place, tokens: tokens ?? EMPTY_BAG, isUsable };
}

function checkNames({ places, transitions }: Net, problems: Problem[]): void {
  const seen = new Set<string>();
  for (const [at, { name }] of [...places, ...transitions].entries()) {
    const element = { kind: at < places.length ? "place" : "transition", name } as const;
    const message = `A place or transition is named ${name} already.`;
    if (seen.has(name)) problems.push({ element, field: "name", start: 0, end: name.length, message });
    seen.add(name);
  }
}

/** Finds the net's mistakes. It can be run if none lies outside its invariants. */
export function checkNet(source: Net): { problems: Problem[]; checked?: CheckedNet } {
  const problems: Problem[] = [];
  const globals = newGlobals();
  checkNames(source, problems);
  for (const declaration of source.declarations) declare(declaration, globals, problems);

  const results = source.places.map((place, index) => checkPlace(place, index, globals, problems));
  const places = results.map(({ place }) => place);
  const placeNamed = new Map(places.map((place) => [place.name, place]));
  // What touches a place whose type is wrong would only repeat that mistake.
  const unusable = new Set(results.filter(({ isUsable }) => !isUsable).map(({ place }) => place.name));
  const transitions = source.transitions
    .filter(({ arcs }) => !arcs.some(({ place }) => unusable.has(place)))
    .map((transition) => {
      const result = checkTransition(transition, { places, placeNamed, globals });
      for (const problem of result.problems) problems.push(problem);
      return result.checked;
    });
  const canRun = problems.length === 0;

  const definitions = new Map<string, Definition>(
    places.map(({ name, type, index }) => [name, { kind: "place", type, index }]),
  );
  const invariants = (unusable.size > 0 ? [] : source.invariants).map(({ condition }, index) => {
    const origin: Origin = { element: { kind: "invariant", index }, field: "condition", text: condition };
    const scope = new Scope(globals, { places: definitions, namesIdentities: true });
    const holds = collectingProblems(problems, origin, () => compileTest(parseExpression(condition), scope));
    return holds && { site: siteOf(origin, wholeOf(origin)), holds };
  });
  if (!canRun) return { problems };
  const transitionNamed = new Map(transitions.map((transition) => [transition.name, transition]));
  const initial = results.map(({ tokens }) => tokens);
  return {
    problems,
    checked: { source, places, transitions, placeNamed, transitionNamed, invariants, initial },
  };
}

/** Throws its first problem, if it cannot be run. */
export function requireChecked(net: Net): CheckedNet {
  const { problems, checked } = checkNet(net);
  if (checked) return checked;
  const problem = problems[0] as Problem;
  throw new NetError(describeProblem(problem), problem);
}
