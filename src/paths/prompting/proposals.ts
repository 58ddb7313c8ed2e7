import { at } from "../graph/types";
import type { Path } from "../path";
import { pathClaim } from "../test-file/docstring";
import { askForTests, type Conversation } from "./conversation";
import { proposalsPrompt } from "./input-prompts";
import { pathStub } from "./prompt";
import { salvage } from "./salvage";
import type { TestAttempt } from "./trial";

/**
 * Asks once for realistic inputs to the paths that the solver has missed, and gives a test for each that one of them
 * follows. The others are worth having too, since the solver can start from them.
 */
export async function proposeInputs(conversation: Conversation, paths: Path[]): Promise<TestAttempt[]> {
  const path = at(paths, 0);
  const { name } = pathStub(conversation.subject, path);
  const request = {
    title: "Inputs",
    path,
    name,
    docstring: [pathClaim(path)],
    earlier: [],
    endsAtTest: true,
  };
  const { attempts, changes, record } = await askForTests(conversation, request, (code) =>
    proposalsPrompt(conversation, code, paths),
  );
  const good: TestAttempt[] = [];
  for await (const each of salvage(conversation, at(attempts, 0), paths, changes)) good.push(each);
  record(changes, [...new Set([...attempts, ...good])]);
  return good;
}
