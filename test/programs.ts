import fc from "fast-check";

// Random functions in which every statement has a line to itself and says when it runs, so that
// what really happened is known without any probe.

export const PRELUDE = `import contextlib

class Sometimes:
    def __enter__(self): pass
    def __exit__(self, kind, error, traceback): return kind is KeyError and flip()

choices = iter(())
seen = []

def flip():
    return next(choices, 0) % 2

def pick():
    return next(choices, 0) % 4

def step(line):
    seen.append(line)
    if next(choices, 0) == 7:
        raise [KeyError, OSError][flip()]()
`;

type Lines = string[];
const indent = (lines: Lines) => lines.map((line) => `    ${line}`);
const clause = (header: string, body: Lines | null) => (body ? [`${header}:`, ...indent(body)] : []);

const condition = fc.constantFrom(
  "flip()",
  "not flip()",
  "flip() and flip()",
  "(flip() or not (flip() and flip()))",
  '"é🙂" and pick() > 1',
  "bool(flip() if flip() else pick())",
);

interface Place {
  depth: number;
  inLoop: boolean;
  /** Python forbids jumping out of an `except*` clause. */
  inGroupHandler: boolean;
}

const blocks = new Map<string, fc.Arbitrary<Lines>>();

function block(place: Place): fc.Arbitrary<Lines> {
  const key = JSON.stringify(place);
  if (!blocks.has(key))
    blocks.set(
      key,
      fc.array(statement(place), { minLength: 1, maxLength: 3 }).map((each) => each.flat()),
    );
  return blocks.get(key) as fc.Arbitrary<Lines>;
}

function statement(place: Place): fc.Arbitrary<Lines> {
  const step = fc.constant(["step(LINE)"]);
  const leaf = fc.oneof(
    { weight: 8, arbitrary: step },
    {
      weight: 4,
      arbitrary: fc
        .constantFrom(
          "raise KeyError()",
          "raise OSError from None",
          "assert flip()",
          "x = flip() or pick()",
          "x = 1",
          ...(place.inGroupHandler ? [] : ["return step(LINE)", "return"]),
          ...(place.inLoop ? ["break", "continue"] : []),
        )
        .map((line) => [line]),
    },
  );
  if (place.depth === 0) return leaf;

  const inner = { ...place, depth: place.depth - 1 };
  const body = block(inner);
  const loopBody = block({ ...inner, inLoop: true });
  const maybe = fc.option(body, { freq: 2 });
  const groupBody = block({ ...inner, inLoop: false, inGroupHandler: true });
  const handler = fc.constantFrom(
    "except KeyError",
    "except (OSError, AssertionError) as error",
    "except Exception",
  );
  return fc.oneof(
    { weight: 5, arbitrary: leaf },
    {
      weight: 2,
      arbitrary: fc
        .tuple(condition, body, condition, maybe, maybe)
        .map(([a, b, c, d, e]) => [...clause(`if ${a}`, b), ...clause(`elif ${c}`, d), ...clause("else", e)]),
    },
    fc
      .tuple(
        fc.constantFrom("for _ in range(pick())", "while flip()", "while flip() and flip()"),
        loopBody,
        maybe,
      )
      .map(([a, b, c]) => [...clause(a, b), ...clause("else", c)]),
    loopBody.map((lines) => clause("while True", ["if not pick():", "    break", ...lines])),
    fc
      .tuple(body, handler, body, maybe, maybe, maybe)
      .map(([a, b, c, d, e, f]) => [
        ...clause("try", a),
        ...clause(b, c),
        ...clause("except", d && [...d, "raise"]),
        ...clause("else", e),
        ...clause("finally", f),
      ]),
    fc.tuple(body, body).map(([a, b]) => [...clause("try", a), ...clause("finally", b)]),
    fc
      .tuple(body, groupBody, groupBody)
      .map(([a, b, c]) => [
        ...clause("try", [
          ...a,
          'raise ExceptionGroup("", [KeyError(), OSError(), TypeError()][: pick() + 1])',
        ]),
        ...clause("except* KeyError", b),
        ...clause("except* OSError", c),
      ]),
    fc
      .tuple(fc.constantFrom("with Sometimes()", "with contextlib.suppress(OSError)"), body)
      .map(([a, b]) => clause(a, b)),
    fc
      .tuple(body, body, maybe)
      .map(([a, b, c]) =>
        clause("match pick()", [
          ...clause("case 0", a),
          ...clause("case 1 | 2 if flip()", b),
          ...clause("case _", c),
        ]),
      ),
  );
}

const functionBody = block({ depth: 3, inLoop: false, inGroupHandler: false }).filter(
  (lines) => lines.length > 4 && lines.length < 90,
);

/** A module of functions `f0`, `f1` and so on. */
export function randomModule(seed: number, count: number): string {
  const functions = fc
    .sample(functionBody, { seed, numRuns: count })
    .flatMap((body, index) => clause(`def f${index}()`, body));
  return [...PRELUDE.split("\n"), ...functions]
    .map((line, index) => line.replace("LINE", `${index + 1}`))
    .join("\n");
}
