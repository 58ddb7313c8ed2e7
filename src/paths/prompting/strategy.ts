import type { Z3 } from "../../runtime/z3/z3";
import type { Path } from "../path";
import { findProof, type Proof } from "../proof/proofs";
import { examinePaths } from "../proof/prover";
import { type Conversation, subjectOf } from "./conversation";
import { describedPaths, intentThenSuite, pathByPath, wholeSuite } from "./paper";
import { opening } from "./prompt";
import { repairEach } from "./repair";
import { RECIPES, type Strategy } from "./strategies";
import type { Attempt } from "./trial";

/** For `repair`, which does not go on asking for a path that no input can follow. */
export interface Proving {
  z3?: Z3;
  seconds: number;
  /** New proofs are added to it. */
  proofs: Proof[];
}

function attemptsOf(
  conversation: Conversation,
  strategy: Strategy,
  paths: Path[],
  { z3, seconds, proofs }: Proving,
): AsyncGenerator<Attempt> {
  const { analysis, signal, onStatus, onNote } = conversation;
  const code = opening(subjectOf(conversation), RECIPES[strategy].hasContext);
  const isProved = (path: Path): boolean => findProof(analysis, path, proofs) !== undefined;
  switch (strategy) {
    case "baseline":
    case "context":
      return wholeSuite(conversation, code);
    case "intent":
      return intentThenSuite(conversation, code);
    case "constraints":
    case "symprompt":
      return pathByPath(conversation, code, paths);
    case "described":
      return describedPaths(conversation, code);
    case "repair":
      if (conversation.isBlind) return pathByPath(conversation, code, paths);
      return repairEach(
        conversation,
        code,
        paths.filter((path) => !isProved(path)),
        async (path) => {
          if (z3)
            proofs.push(
              ...(await examinePaths(z3, analysis, [path], { seconds, proofs, signal, onStatus, onNote }))
                .proofs,
            );
          return isProved(path);
        },
      );
  }
}

/** Has the LLM write tests for the paths. `onAttempts` gets all the answers so far, after each one. */
export async function promptFor(
  conversation: Conversation,
  strategy: Strategy,
  paths: Path[],
  proving: Proving,
  onAttempts?: (attempts: Attempt[]) => void,
): Promise<Attempt[]> {
  let attempts: Attempt[] = [];
  for await (const attempt of attemptsOf(conversation, strategy, paths, proving)) {
    const others = attempts.filter(({ path }) => !path || path !== attempt.path);
    attempts = [...others, attempt].sort((a, b) => (a.path?.id ?? 0) - (b.path?.id ?? 0));
    onAttempts?.(attempts);
  }
  return attempts;
}
