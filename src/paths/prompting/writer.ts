import type { Analysis } from "../analysis";
import type { RunContext, TestsFile } from "../run/context";
import { readLlmTests, toGenerated } from "../test-file/candidate";
import { claimIn, isSameClaim } from "../test-file/docstring";
import { draftTag, isDraftTag, llmTag } from "../test-file/tags";
import { type Addition, reviser } from "../test-file/test-file";
import { passes, pathsFollowedBy, type TestAttempt } from "./trial";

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
