import { existsSync } from "node:fs";
import { dirname, join, parse as parsePath } from "node:path";
import type { Command } from "commander";
import { UserError } from "../../base/errors";
import type { Exchange } from "../../llm/exchange";
import { requireValid } from "../../paths/run/validity";
import { classesOf, draftNet, draftSubject, type NetDraft } from "../../races/llm/draft/draft";
import { environmentFor, loadParser, startSandbox } from "../assets";
import { readPython, save } from "../files";
import { addPackageOption, type PackageFlags, subcommand } from "../flags";
import { addLlmOptions, addRepairsOption, type LlmFlags, openLlm } from "../llm-flags";
import { loadProject } from "../project";

interface Flags extends LlmFlags, PackageFlags {
  class?: string;
  repairs: number;
  write?: boolean;
  json?: boolean;
}

async function draftCommand(file: string, flags: Flags): Promise<void> {
  const parse = await loadParser();
  const { source, files } = loadProject(parse, file).project;
  const text = readPython(file);
  const classes = classesOf(parse, text);
  const className = flags.class ?? classes[0];
  if (!className || !classes.includes(className))
    throw new UserError(`${file} has no class ${flags.class ? `${flags.class} ` : ""}with a method.`);
  const stem = join(dirname(file), parsePath(file).name);
  const [netPath, adapterPath] = [`${stem}.net`, `${stem}_adapter.py`];
  const taken = flags.write && [netPath, adapterPath].find(existsSync);
  if (taken) throw new UserError(`${taken} is there already. Move it, or leave out --write.`);

  const llm = await openLlm(flags);
  const sandbox = startSandbox(environmentFor(flags, file));
  const exchanges: Exchange[] = [];
  let draft: NetDraft | undefined;
  try {
    await requireValid(sandbox, source, text);
    draft = await draftNet(sandbox, draftSubject(files, { path: source, text }, className), {
      llm: llm.model,
      repairs: flags.repairs,
      onExchange(exchange, attempt) {
        if (!attempt) return;
        exchanges.push(exchange);
        console.error(`${exchange.title}: ${exchange.tests[0]?.verdict}`);
      },
    });
  } finally {
    sandbox.close();
  }
  if (flags.json)
    console.log(JSON.stringify({ ...draft, llm: { model: llm.name, usage: llm.usage(), exchanges } }));
  if (!draft) throw new UserError("No draft was admitted. Try again, with more --repairs or another model.");
  if (flags.write) {
    save(netPath, draft.net);
    save(adapterPath, draft.adapter);
    console.error(
      `Wrote ${netPath} and ${adapterPath}. Read them, and then run: pathwise net test ${netPath}`,
    );
  } else if (!flags.json) console.log(`# ${netPath}\n${draft.net}\n# ${adapterPath}\n${draft.adapter}`);
}

export function addNetDraftCommand(net: Command): void {
  const command = addPackageOption(
    subcommand(net, "draft", "have an LLM draft a net and an adapter for a Python class"),
  )
    .argument("<file>", "a Python file")
    .option("--class <name>", "the class, if not the one with the most methods")
    .option("--write", "put both beside the file, where net test finds them; nothing is overwritten");
  addRepairsOption(addLlmOptions(command)).action(draftCommand);
}
