/** Checks that each net in a folder gives the figures in its expected.tsv, and again after export and import. */
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { UserError } from "../../src/base/errors";
import { readNetFile } from "../../src/nets/file";
import { writePnml } from "../../src/nets/pnml/write";
import { explore } from "../../src/nets/search/search";
import { printNet } from "../../src/nets/text/print";

const SMALL = 100_000;

function figuresOf(name: string, bytes: Uint8Array): string {
  const { states, edges, dead, complete, unbounded } = explore(readNetFile(name, bytes).net, {
    graphStates: 0,
  });
  return unbounded ? "unbounded" : `${states} ${edges} ${dead}${complete ? "" : " (incomplete)"}`;
}

/** The figures of the file as it is, as exported PNML and as text. */
function outcomesOf(name: string, bytes: Uint8Array): string[] {
  let read: ReturnType<typeof readNetFile>;
  try {
    read = readNetFile(name, bytes);
  } catch (error) {
    if (error instanceof UserError) return [`refused (${error.message})`];
    throw error;
  }
  const { source } = read.net;
  return [
    figuresOf(name, bytes),
    figuresOf("exported.pnml", Buffer.from(writePnml(source).text)),
    figuresOf("printed.net", Buffer.from(printNet(source))),
  ];
}

const { values, positionals } = parseArgs({ allowPositionals: true, options: { all: { type: "boolean" } } });
const [folder] = positionals;
if (!folder) {
  console.error(
    `Usage: tsx bench/nets/conformance.ts FOLDER [--all]\nWithout --all, only nets of under ${SMALL} states.`,
  );
  process.exit(2);
}

const rows = readFileSync(join(folder, "expected.tsv"), "utf8").trim().split(/\r?\n/).slice(1);
const tally = { ok: 0, WRONG: 0, skipped: 0 };
for (const [file = "", states = "", edges, dead] of rows.map((row) => row.split("\t"))) {
  if (Number(states) >= SMALL && !values.all) {
    tally.skipped++;
    continue;
  }
  const [first = "", ...again] = outcomesOf(file, readFileSync(join(folder, file)));
  // A dash stands for any figure.
  const expected = /^[a-z]/.test(states) ? states : [states, edges, dead].join(" ");
  const isExpected =
    states === "-" ||
    new RegExp(`^${expected.replaceAll("-", "\\d+")}${states === "refused" ? "" : "$"}`).test(first);
  const verdict = isExpected && again.every((each) => each === first) ? "ok" : "WRONG";
  tally[verdict]++;
  const details = verdict === "ok" ? "" : `; expected ${expected}; exported and printed: ${again.join(", ")}`;
  console.log(`${verdict.padEnd(6)}${file}: ${first}${details}`);
}
console.log(`${tally.ok} right, ${tally.WRONG} wrong, ${tally.skipped} skipped as large.`);
if (tally.WRONG > 0 || tally.ok === 0) process.exitCode = 1;
