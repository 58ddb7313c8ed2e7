import type { Z3 } from "../../runtime/z3/z3";
import type { Analysis } from "../analysis";
import type { Path } from "../path";
import { examinePaths } from "../proof/examine";
import { findProof, type Proof } from "../proof/proofs";
import type { RunContext, TestsFile } from "../run/context";
import { readLlmTests, toGenerated } from "../test-file/candidate";
import { claimIn, isSameClaim } from "../test-file/docstring";
import { draftTag, isDraftTag, llmTag } from "../test-file/tags";
import { type Addition, reviser } from "../test-file/test-file";
import { type ConversationOptions, startConversation } from "./conversation";
import { repairEach } from "./repair";
import { RECIPES, type Strategy } from "./strategies";
import { describedPaths, intentThenSuite, pathByPath, wholeSuite } from "./symprompt";
import { passes, pathsFollowedBy, type TestAttempt } from "./trial";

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
  const { extent, isByPath } = RECIPES[strategy];
  const conversation = startConversation(options, extent);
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

interface WriterOptions {
  /** Whether a test that passes may take the place of one that passed. */
  replacesPassing?: boolean;
  /** The paths that the LLM's earlier tests follow and pass on. */
  followed?: number[];
}

/** Gives a function that puts the attempts so far into the file. An earlier test goes only for its replacement. */
export function attemptWriter(
  { parse, project, tests }: RunContext & { tests: TestsFile },
  { focal }: Analysis,
  { replacesPassing, followed = [] }: WriterOptions,
): (attempts: TestAttempt[]) => void {
  const revised = reviser(parse, project, tests.read());
  const old = readLlmTests(parse, tests.read(), focal.name);
  return (attempts) => {
    const left = new Set(old);
    const add = attempts.flatMap((attempt): Addition[] => {
      const { candidate, problem, path } = attempt;
      if (!candidate || problem) return [];
      const claim = claimIn(parse, candidate.source);
      const rivals = [...left].filter((other) =>
        other.claim ? isSameClaim(claim, other.claim) : candidate.name === other.name,
      );
      const replaced = rivals.find(({ tag }) => isDraftTag(tag) || (replacesPassing && passes(attempt)));
      const followsMore = pathsFollowedBy([attempt]).some((id) => !followed.includes(id));
      const isNeedless = !replacesPassing && !followsMore && (path ? rivals.length > 0 : followed.length > 0);
      if (!replaced && isNeedless) return [];
      if (replaced) left.delete(replaced);
      const tag = (passes(attempt) ? llmTag : draftTag)(focal.name);
      return [{ tag, test: toGenerated(candidate, claim), replaces: replaced?.sum }];
    });
    tests.write(revised({ add }).text);
  };
}
