import { existsSync } from "node:fs";
import { UserError } from "../../base/errors";
import { builtInRace } from "../../examples/races";
import { isRustFile } from "../../races/backends/tokio/binding";
import type { ApiModel } from "../../races/scenarios/model";
import { pythonTarget } from "./python-target";
import { loadRustBinding, TOKIO_PREFIX } from "./rust-binding";
import { openRustTarget } from "./rust-target";
import type { Target, TargetFlags } from "./target";

function isRust(subject = ""): boolean {
  return subject.startsWith(TOKIO_PREFIX) || isRustFile(subject);
}

/** Beside a net that has an adapter in each language, Python's is taken unless the subject is Rust. */
function rustAdapterOf(name: string, { adapter, subject }: TargetFlags): string | undefined {
  if (adapter || builtInRace(name)) return isRustFile(adapter) ? adapter : undefined;
  const stem = `${name.replace(/\.\w+$/, "")}_adapter`;
  return isRust(subject) || (existsSync(`${stem}.rs`) && !existsSync(`${stem}.py`))
    ? `${stem}.rs`
    : undefined;
}

/** Rust has no sandbox, so only what comes with Pathwise runs unasked. */
function checkAllowed(file: string | undefined, { subject, runNative, with: maker }: TargetFlags): void {
  const foreign = file ?? (isRustFile(subject) ? subject : maker === "llm" && "What the LLM writes");
  if (foreign && !runNative)
    throw new UserError(
      `${foreign} is Rust, which runs outside the sandbox with all your rights. Add --run-native to allow that.`,
    );
}

export async function openTarget(model: ApiModel, name: string, flags: TargetFlags): Promise<Target> {
  const builtIn = flags.adapter ? undefined : builtInRace(name);
  const file = rustAdapterOf(name, flags);
  const adapter = file ?? (builtIn?.language === "rust" ? builtIn.binding : undefined);
  if (!adapter) {
    if (isRust(flags.subject))
      throw new UserError(
        `The adapter is in Python, so it cannot test ${flags.subject}. Name one in Rust with --adapter.`,
      );
    return pythonTarget(model, name, flags);
  }
  if (flags.variant) throw new UserError(`${name} has no variants in Rust.`);
  if (file && !existsSync(file))
    throw new UserError(
      `There is no adapter ${file}. Write one as docs/rust.md shows, or name it with --adapter.`,
    );
  const binding = loadRustBinding(adapter, flags.subject);
  checkAllowed(file, flags);
  return openRustTarget(model, binding);
}
