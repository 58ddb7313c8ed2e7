import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { decodeText } from "../../base/text/decode";
import { requireChecked } from "../check";
import { describeMarking } from "../marking";
import { NetError } from "../net";
import { netOf, smallNets } from "../nets.fixture";
import { explore } from "../search/search";
import { printNet } from "../text/print";
import { CannotUnfold, unfold } from "../unfold";
import { readPnml } from "./read";
import { writePnml } from "./write";

const file = (body) => `<pnml><net id="net">${body}</net></pnml>`;
const read = (text) => readPnml(decodeText("a.pnml", Buffer.from(text)));
const brief = (net) =>
  printNet(net)
    .trim()
    .replace(/\s*\n\s*/g, "; ");
const figures = (net, maxStates?) => {
  const { states, edges, dead, complete } = explore(requireChecked({ ...net, invariants: [] }), {
    maxStates,
    graphStates: 0,
  });
  return { states, edges, dead, complete };
};

const PT = '<place id="p"/><transition id="t"/>';
const arc = (inside = "", attributes = "") => `<arc source="p" target="t" ${attributes}>${inside}</arc>`;
const at = (x, y) => `<graphics><position x="${x}" y="${y}"/></graphics>`;

describe("place/transition nets", () => {
  test.each([
    [
      "the standard",
      `<page id="g"><place id="p"><name><text> a\n b </text></name><initialMarking><text> 2 </text></initialMarking></place><transition id="t"/>${arc("<inscription><text>2</text></inscription>")}</page>`,
      'place "a b" = 2; id p; transition t; input "a b": 2',
    ],
    [
      "empty labels",
      `<place id="p"><name/><initialMarking><text/></initialMarking></place><transition id="t"/>${arc("<inscription/>")}`,
      "place p; transition t; input p",
    ],
    [
      "PIPE",
      `<place id="p"><initialMarking><value>Default,3</value></initialMarking><capacity><value>4</value></capacity></place><transition id="t"/>${arc('<inscription><value>Default,0</value></inscription><type value="inhibitor"/>')}`,
      "place p = 3; capacity 4; transition t; inhibitor p",
    ],
    [
      "PIPE's classes",
      `<place id="p"><initialMarking><value>Default,1,Dark red,2</value></initialMarking><capacity><value>0</value></capacity></place><transition id="t"/>${arc("<inscription><value>Default,0,Dark red,1</value></inscription>")}`,
      "enum Token = Default, Dark_red; place p: Token = Default, 2 of Dark_red; transition t; input p: Dark_red",
    ],
    [
      "TAPAAL's attributes",
      `<constant name="K" value="4"/><place id="p" initialMarking="K"/><place id="q"/><transition id="t"/><inhibitorArc source="q" target="t" inscription="[0,inf)" weight="2"/><transportArc source="p" transition="t" target="q"/>`,
      "place p = 4; place q; transition t; inhibitor q: 2; input p; output q",
    ],
    [
      "each way to mark an arc",
      PT +
        arc("", 'type="inhibitor"') +
        arc("<arctype><text>reset</text></arctype>") +
        arc('<type value="test"/>') +
        arc("<type><text>biflow</text></type>"),
      "place p; transition t; inhibitor p; reset p; read p; input p; output p",
    ],
    [
      "parallel arcs",
      PT +
        arc() +
        arc("", 'weight="2"') +
        arc("", 'type="inhibitor" weight="7"') +
        arc("", 'type="inhibitor" weight="5"'),
      "place p; transition t; input p: 3; inhibitor p: 5",
    ],
    [
      "references",
      `<page id="a">${PT}</page><page id="b"><page id="c"><referencePlace id="r2" ref="r1"/><referenceTransition id="rt" ref="t"/><arc source="rt" target="r2"/></page><referencePlace id="r1" ref="p"/></page>`,
      "place p; transition t; output p",
    ],
    [
      "WoPeD's subprocess",
      `${PT}${arc()}<page id="t"><net><place id="p"/><transition id="inner"/><arc source="p" target="inner"/></net></page>`,
      "place p; transition inner; input p",
    ],
    [
      "shared names",
      '<place id="a" name="x"/><place id="b" name="x (1)"/><transition id="c" name="x"/>',
      'place "x (2)"; id a; label x; place "x (1)"; id b; transition "x (3)"; id c; label x',
    ],
    [
      "positions and bends",
      `<place id="p">${at(1.4, 2)}</place><transition id="t">${at(90, 2)}</transition>${arc('<arcpath x="1" y="2"/><arcpath x="5" y="6"/><arcpath x="90" y="2"/>')}`,
      "place p; transition t; input p; layout; p at (1, 2); t at (90, 2); t input p via (5, 6)",
    ],
    [
      "pages side by side",
      `<page id="a"><place id="p">${at(50, 50)}</place></page><page id="b"><place id="q">${at(50, 50)}</place></page>`,
      "place p; place q; layout; p at (0, 0); q at (160, 0)",
    ],
    [
      "positions that say nothing",
      `<place id="p">${at(0, 0)}</place><place id="q">${at(0, 0)}</place>`,
      "place p; place q",
    ],
  ])("%s", (_, body, expected) => {
    expect(brief(read(file(body)).net)).toBe(expected);
  });

  test("encodings and prefixes", () => {
    const text = (encoding) =>
      `\n<?xml version="1.0" encoding="${encoding}"?><x:pnml xmlns:x="u"><x:net><x:place id="café"/></x:net></x:pnml>`;
    const files = [
      Buffer.from(text("ISO-8859-1"), "latin1"),
      Buffer.from(`\uFEFF${text("UTF-8")}`),
      Buffer.from(`\uFEFF${text("UTF-16")}`, "utf16le"),
      Buffer.from(text("UTF-16"), "utf16le").swap16(),
      Buffer.from(text("utf-16")),
    ];
    expect(files.map(read).map(({ net, notes }) => [net.places[0].name, notes.length])).toEqual(
      files.map(() => ["café", 0]),
    );
    expect(() => read(Buffer.from(text("UTF-8"), "latin1"))).toThrow(
      "line 2: the text cannot be read as UTF-8",
    );
  });

  test("what is left out is named", () => {
    const body = `<place id="p"><colour/></place><transition id="t" guard="x > 1"><type><text>xor</text></type><rate><value>2.5</value></rate><toolspecific tool="Own"><place id="no"/></toolspecific></transition>
      <finalmarkings><marking><place idref="p"><text>1</text></place></marking></finalmarkings></net><net id="second">`;
    const { net, notes } = read(file(body));
    expect(brief(net)).toBe("place p; final 1; transition t");
    expect(notes).toEqual(
      [/not second/, /Guards/, /<colour>/, /<type>/, /rates/, /only Own reads/].map((each) =>
        expect.stringMatching(each),
      ),
    );
  });

  test.each([
    ["", "The file is empty."],
    ["place p", "not XML"],
    ["<svg/>", "starts with <svg>"],
    ["<pnml/>", "holds no <net>"],
    ["<pnml>\n<net>\n</pnml>", "Line 3: The XML is malformed"],
    [`<!DOCTYPE pnml [<!ENTITY a "aa"><!ENTITY b "&a;&a;">]>${file("&b;")}`, "declares XML entities"],
    [file("<page>".repeat(9000)), "nested too deeply"],
    [file(`${PT}\n<arc id="a" source="p" target="gone"/>`), "Line 2: The arc a dangles: its target gone"],
    [file(`${PT}<arc source="p" target="p"/>`), "joins two places"],
    [file(PT + PT), "Two nodes have the id p"],
    [file('<referencePlace id="a" ref="b"/><referencePlace id="b" ref="a"/>'), "cycle: a → b → a"],
    [file('<referencePlace id="a" ref="b"/>'), "points to b, which is not in this net"],
    [file(`${PT}<referencePlace id="a" ref="t"/>`), "points to a transition"],
    [file('<place id="p" initialMarking="-1"/>'), 'The marking of p is "-1"'],
    [file('<place id="p" initialMarking="1,5"/>'), 'The marking of p is "1,5"'],
    [file('<place id="p" initialMarking="99999999999999999"/>'), "too large"],
    [file('<place id="p"><initialMarking><multiset/></initialMarking></place>'), "given as <multiset>"],
    [file(PT + arc("<inscription><value>Default,#(p)</value></inscription>")), "depend on the marking"],
    [file(PT + arc('<type value="stopwatch"/>')), "type stopwatch are not supported"],
  ])("bad file %#", (text, message) => {
    expect(() => read(text)).toThrow(NetError);
    expect(() => read(text)).toThrow(message);
  });
});

describe("symmetric nets", () => {
  const op = (tag, ...terms) =>
    `<${tag}>${terms.map((term) => `<subterm>${term}</subterm>`).join("")}</${tag.split(" ")[0]}>`;
  const sort = (id) => `<usersort declaration="${id}"/>`;
  const all = (id) => `<all>${sort(id)}</all>`;
  const named = (id) => `<useroperator declaration="${id}"/>`;
  const number = (value) => `<numberconstant value="${value}"><positive/></numberconstant>`;
  const RANGE = '<finiteintrange start="2" end="4"/>';
  const [x, y, n, d] = [..."xynd"].map((id) => `<variable refvariable="${id}"/>`);
  const [a, b, c] = [..."abc"].map(named);
  const DOT = "<dotconstant/>";
  const DECLARATIONS = `<declaration><structure><declarations>
    <namedsort id="Pair" name="Pair"><productsort>${sort("C")}${sort("N")}</productsort></namedsort>
    <namedsort id="C" name="C"><cyclicenumeration><feconstant id="a" name="a"/><feconstant id="b" name="2"/><feconstant id="c" name="if"/></cyclicenumeration></namedsort>
    <namedsort id="N" name="N">${RANGE}</namedsort><namedsort id="D" name="D"><dot/></namedsort>
    <namedsort id="Marked" name="Marked"><productsort>${sort("D")}<bool/></productsort></namedsort>
    <namedsort id="Loop" name="Loop">${sort("Loop")}</namedsort>
    <partition id="P" name="P">${sort("C")}<partitionelement id="low" name="low">${a}${b}</partitionelement><partitionelement id="high" name="high">${c}</partitionelement></partition>
    <namedoperator id="twice" name="twice"><parameter><variabledecl id="arg" name="arg">${sort("C")}</variabledecl></parameter><def>${op("successor", op("successor", '<variable refvariable="arg"/>'))}</def></namedoperator>
    <namedoperator id="ever" name="ever"><def>${op("add", named("ever"), named("ever"))}</def></namedoperator>
    ${[
      ["x", "C"],
      ["y", "C"],
      ["n", "N"],
      ["d", "D"],
    ]
      .map(([id, of]) => `<variabledecl id="${id}" name="${id}">${sort(of)}</variabledecl>`)
      .join("")}
    </declarations></structure></declaration>`;
  const label = (tag, term) =>
    term ? `<${tag}><text>a comment</text><structure>${term}</structure></${tag}>` : "";
  const symmetric = ({ type = "C", tokens = "", input = "", guard = "" }) =>
    read(
      file(
        `<place id="p">${label("type", sort(type))}${label("hlinitialMarking", tokens)}</place><transition id="t">${label("condition", guard)}</transition>${input && arc(label("hlinscription", input))}${DECLARATIONS}`,
      ),
    ).net;

  test.each([
    [
      "C",
      op("add", op("numberof", number(2), all("C")), a, op("numberof", number(0), b)),
      "3 of a, 2 of b, 2 of c",
    ],
    [
      "C",
      op("subtract", op("scalarproduct", number(2), all("C")), a, op("numberof", number(2), c)),
      "a, 2 of b",
    ],
    ["C", op("add", op("predecessor", a), op("tuple", op('useroperator declaration="twice"', b))), "a, c"],
    ["C", op("numberof", number(2), named("low")), "2 of a, 2 of b"],
    ["P", named("low"), "low"],
    ["C", `<empty>${sort("C")}</empty>`, ""],
    [
      "Pair",
      op("tuple", op("add", a, op("numberof", number(2), c)), all("N")),
      "(a, 2), (a, 3), (a, 4), 2 of (c, 2), 2 of (c, 3), 2 of (c, 4)",
    ],
    [
      "N",
      op(
        "add",
        ...[
          ["successor", 4],
          ["predecessor", 2],
          ["successor", 2],
        ].map(([tag, value]) =>
          op(tag, `<finiteintrangeconstant value="${value}">${RANGE}</finiteintrangeconstant>`),
        ),
      ),
      "2, 3, 4",
    ],
    ["D", op("add", op("numberof", number(3), DOT), all("D")), "4"],
    ["D", op("subtract", op("numberof", number(4), DOT), DOT, d), "2"],
    ["Marked", op("tuple", DOT, "<all><bool/></all>"), "(dot, False), (dot, True)"],
  ])("marking %#", (type, tokens, expected) => {
    const net = requireChecked(symmetric({ type, tokens }));
    expect(describeMarking(net, net.initial).replace(/^p: \{?|\}$|no tokens/g, "")).toBe(expected);
  });

  test.each([
    [op("lessthan", x, y), 3],
    [op("greaterthanorequal", x, y), 6],
    [op("and", op("or", op("equality", x, a), op("equality", b, x)), op("not", op("equality", x, y))), 4],
    [op("imply", op("equality", x, a), op("equality", y, op("successor", x))), 7],
    [op("gtp", ...[x, y].map((each) => op('partitionelementof refpartition="P"', each))), 2],
    [op("inequality", x, named("low")), 1],
    [op("equality", op("tuple", x, n), op("tuple", a, op("predecessor", op("successor", n)))), 3],
    [
      op(
        "leq",
        op("mult", op("subtraction", n, number(1)), number(2)),
        op("cardinality", op("add", all("C"), a)),
      ),
      2,
    ],
    [op("contains", op("add", a, b), op("add", x, y)), 2],
    [op("equality", op("cardinalityof", op("add", x, y), a), number(1)), 4],
    [op("equality", d, DOT), 1],
    ['<booleanconstant value="false"/>', 0],
  ])("guard %# allows its bindings", (guard, edges) => {
    expect(figures(symmetric({ guard })).edges).toBe(edges);
  });

  test("variables range over their sorts only where no arc binds them", () => {
    const net = symmetric({
      type: "Pair",
      tokens: all("Pair"),
      input: op("numberof", number(1), op("tuple", x, op("successor", n))),
      guard: op("inequality", x, y),
    });
    expect(brief(net)).toBe(
      "enum C = a, b, c; type N = range(2, 5); type Pair = tuple[C, N]; place p: Pair = *Pair; transition t; with n in N, y in C; guard x != y; input p: (x, (n - 1) % 3 + 2)",
    );
    expect(figures(net)).toEqual({ states: 512, edges: 9 * 256 * 2, dead: 1, complete: true });
  });

  test.each([
    [{ tokens: n }, "n is not defined"],
    [{ type: "N", tokens: a }, "Expected range(2, 5), not C"],
    [{ type: "D", tokens: a }, "is given a coloured one"],
    [{ type: "Loop" }, "in a cycle"],
    [{ type: "Gone" }, "Gone is not declared"],
    [{ tokens: named("ever") }, "defined by itself"],
    [{ tokens: op("shuffle", a) }, "<shuffle> is not supported"],
    [{ guard: op("not", a, b) }, "needs one term, and has 2"],
  ])("bad net %#", (parts, message) => {
    expect(() => symmetric(parts)).toThrow(message);
  });
});

describe("writing", () => {
  test("keeps the state space", { tags: "slow" }, () => {
    let compared = 0;
    fc.assert(
      fc.property(smallNets, (net) => {
        const before = figures(net, 300);
        if (!before.complete) return;
        try {
          unfold(requireChecked(net));
        } catch (error) {
          expect(error).toBeInstanceOf(CannotUnfold);
          return void expect(() => writePnml(net)).toThrow("only some of its tokens");
        }
        expect(figures(read(writePnml(net).text).net, 301)).toEqual(before);
        compared++;
      }),
      { seed: 2, numRuns: 250 },
    );
    expect(compared).toBeGreaterThan(100);
  });

  test("keeps a plain net's names and drawing", () => {
    const { source } = netOf(
      'net "A & B"; place "<p>" = 2; transition t; input "<p>": 2; inhibitor "<p>": 3; layout; "<p>" at (10, 20); t at (90, 20); t input "<p>" via (50, 0)',
    );
    expect(read(writePnml(source).text)).toEqual({ net: source, notes: [] });
  });

  test("names what it changes, and what it cannot write", () => {
    const { notes } = writePnml(
      netOf("# why; place p: bool; capacity 1; transition t; read p; invariant: p").source,
    );
    expect(notes).toEqual(
      [/unfolded/, /capacities/, /read arcs/, /invariants/, /comments/].map((each) =>
        expect.stringMatching(each),
      ),
    );
    expect(() => writePnml(netOf("place q: list[bool]").source)).toThrow(
      "q holds list[bool], which has no end of values",
    );
  });
});
