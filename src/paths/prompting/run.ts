import type { Z3 } from "../../runtime/z3/z3";
import type { Path } from "../path";
import { examinePaths } from "../proof/path-prover";
import { findProof, type Proof } from "../proof/proofs";
import type { ConversationOptions } from "./conversation";
import { codePrompt } from "./prompt";
import { repairEach } from "./repair";
import { RECIPES, type Strategy } from "./strategies";
import { subjectOf } from "./subject";
import { describedPaths, intentThenSuite, pathByPath, wholeSuite } from "./symprompt";
import type { TestAttempt } from "./trial";

/** For `repair`, which does not go on asking for a path that no input can follow. */
export interface ProverContext {
  z3?: Z3;
  seconds: number;
  /** New proofs are added to it. */
  proofs: Proof[];
}

function attemptsOf(
  options: ConversationOptions,
  strategy: Strategy,
  paths: Path[],
  { z3, seconds, proofs }: ProverContext,
): AsyncGenerator<TestAttempt> {
  const { analysis, isUnimportable } = options;
  const { hasContext, isByPath } = RECIPES[strategy];
  const subject = subjectOf(options);
  const conversation = { ...options, subject, code: codePrompt(subject, hasContext) };
  if (strategy === "intent") return intentThenSuite(conversation);
  if (strategy === "described") return describedPaths(conversation);
  if (!isByPath) return wholeSuite(conversation);
  // A test that cannot be run cannot be repaired.
  if (strategy !== "repair" || isUnimportable) return pathByPath(conversation, paths);

  const isProved = (path: Path): boolean => findProof(analysis, path, proofs) !== undefined;
  const open = paths.filter((path) => !isProved(path));
  return repairEach(conversation, open, async (path) => {
    if (z3)
      proofs.push(...(await examinePaths(z3, analysis, [path], { ...conversation, seconds, proofs })).proofs);
    return isProved(path);
  });
}

/** Has the LLM write tests for the paths. `onAttempts` gets all the answers so far, after each one. */
export async function promptFor(
  conversation: ConversationOptions,
  strategy: Strategy,
  paths: Path[],
  prover: ProverContext,
  onAttempts?: (attempts: TestAttempt[]) => void,
): Promise<TestAttempt[]> {
  let attempts: TestAttempt[] = [];
  for await (const attempt of attemptsOf(conversation, strategy, paths, prover)) {
    const others = attempts.filter(({ path }) => !path || path !== attempt.path);
    attempts = [...others, attempt].sort((a, b) => (a.path?.id ?? 0) - (b.path?.id ?? 0));
    onAttempts?.(attempts);
  }
  return attempts;
}
