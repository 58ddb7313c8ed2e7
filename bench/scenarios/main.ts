// How many of an LLM's tests for a net's scenarios are admitted, before and after repair. It runs the built command.

import { spawnSync } from "node:child_process";
import { join } from "node:path";
import { Command } from "commander";
import { ROOT } from "../../scripts/steps.js";
import { save } from "../../src/cli/files";

interface Printed {
  failures: unknown[];
  llm: {
    model: string;
    usage: { requests: number; input: number; output: number };
    admitted: { beforeRepair: number; afterRepair: number; total: number };
    tests: { attempts: { fault?: string }[] }[];
  };
}

const program = new Command("npm run bench:scenarios --")
  .description("Other flags go to `pathwise net test --with llm`: the provider's, --scenarios and --repairs.")
  .option("--nets <names>", "with commas between them", "channel,tokio-mpsc")
  .option("--keep <dir>", "write every prompt and reply there")
  .allowUnknownOption()
  .allowExcessArguments()
  .parse();
const { nets, keep } = program.opts<{ nets: string; keep?: string }>();

function rowOf(net: string): (string | number)[] {
  const command = [join(ROOT, "bin/pathwise.js"), "net", "test", net, "--with", "llm", "--json"];
  const { stdout } = spawnSync(process.execPath, [...command, "--budget", "86400", ...program.args], {
    encoding: "utf8",
    maxBuffer: 2 ** 28,
    stdio: ["ignore", "pipe", "inherit"],
  });
  if (!stdout) process.exit(2);
  if (keep) save(join(keep, `${net.replace(/\W/g, "-")}.json`), stdout);
  const { llm, failures }: Printed = JSON.parse(stdout);
  const { beforeRepair, afterRepair, total } = llm.admitted;
  const faults = llm.tests.flatMap(({ attempts }) => attempts.flatMap(({ fault }) => fault ?? []));
  const counts = [...new Set(faults)]
    .sort()
    .map((kind) => `${faults.filter((each) => each === kind).length} ${kind}`);
  return [
    net,
    llm.model,
    `${beforeRepair} of ${total}`,
    `${afterRepair} of ${total}`,
    counts.join(", ") || "none",
    failures.length,
    Math.round((llm.usage.input + llm.usage.output) / Math.max(1, llm.usage.requests)),
  ];
}

const HEADINGS = [
  "Net",
  "Model",
  "Admitted at once",
  "After repair",
  "Refusals",
  "Failures",
  "Tokens a request",
];
const rows = [HEADINGS, HEADINGS.map(() => "---"), ...nets.split(",").map(rowOf)];
console.log(rows.map((cells) => `| ${cells.join(" | ")} |`).join("\n"));
