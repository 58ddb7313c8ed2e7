import { withoutReasoning } from "../../llm/code-blocks";
import type { Path } from "../path";
import { pathClaim } from "../test-file/docstring";
import { testPrefix } from "../test-file/naming";
import { ask, askForTests, type Conversation } from "./conversation";
import { describePathsPrompt, intentPrompt, pathStub, type Stub, stubPrompt, suitePrompt } from "./prompt";
import type { TestAttempt } from "./trial";

// SymPrompt's strategies. Each test is run so that the user can see how it did; the LLM is never told.

/** How many more descriptions than the complexity are taken. A model that repeats itself must not run up requests. */
const SPARE_DESCRIPTIONS = 6;

export async function* wholeSuite(conversation: Conversation, intent?: string): AsyncGenerator<TestAttempt> {
  const { subject } = conversation;
  const request = { title: "Tests", name: testPrefix(subject.focal), earlier: [] };
  const { attempts, changes, record } = await askForTests(conversation, request, (code) =>
    suitePrompt(subject, code, intent),
  );
  record(changes, attempts);
  yield* attempts;
}

export async function* intentThenSuite(conversation: Conversation): AsyncGenerator<TestAttempt> {
  const { reply } = await ask(conversation, "Intent", (code) => intentPrompt(conversation.subject, code));
  yield* wholeSuite(conversation, withoutReasoning(reply.text).trim());
}

interface StubRequest {
  title: string;
  stub: Stub;
  /** What the finished test's docstring says. */
  purpose: string;
  path?: Path;
}

/** Prompts once for each stub, with the tests so far in each later prompt. */
async function* stubByStub(conversation: Conversation, requests: StubRequest[]): AsyncGenerator<TestAttempt> {
  const { subject } = conversation;
  const earlier = [...(conversation.earlier ?? [])];
  for (const { title, stub, purpose, path } of requests) {
    const request = { title, path, name: stub.name, docstring: [purpose], earlier };
    const { attempts, changes, record } = await askForTests(conversation, request, (code, shown) =>
      stubPrompt(subject, code, stub, shown),
    );
    record(changes, attempts);
    for (const { candidate } of attempts) if (candidate && !candidate.refusal) earlier.push(candidate);
    yield* attempts;
  }
}

export function pathByPath(conversation: Conversation, paths: Path[]): AsyncGenerator<TestAttempt> {
  const requests = paths.map((path) => ({
    title: `Path ${path.id}`,
    stub: pathStub(conversation.subject, path),
    purpose: pathClaim(path),
    path,
  }));
  return stubByStub(conversation, requests);
}

/** The outermost items of the list in a reply, each on one line; or its lines, if it has no list. */
export function readDescriptions(reply: string): string[] {
  const text = withoutReasoning(reply)
    .replace(/```[\s\S]*?(```|$)/g, (block) =>
      /^\s*1[.)] /m.test(block) ? block.replace(/```\w*/g, "") : "",
    )
    .replace(/\*\*|^#+ /gm, "");
  const starts = [
    /^ ?(?:\d+[.)]\s+(?:Path \d+[.:]\s*)?|(?:[-*] )?Path \d+\b[.:]?\s*)/gim,
    /^ ?[-*•]\s+/gm,
  ].find((each) => text.search(each) >= 0);
  const items = starts
    ? text
        .split(starts)
        .slice(1)
        .map((item) => item.split(/\n\s*\n(?=[^\s*-])/)[0] ?? "")
    : text.split("\n");
  const lines = items.map((item) =>
    item
      .replace(/\s*\n\s*[-*•]\s+/g, "; ")
      .replace(/\s+/g, " ")
      .replace(/^[-*•;] |(?<=:);/g, "")
      .trim(),
  );
  return [...new Set(lines.filter((line) => line && !line.endsWith(":")))];
}

export async function* describedPaths(conversation: Conversation): AsyncGenerator<TestAttempt> {
  const { subject } = conversation;
  const { reply, record } = await ask(conversation, "Paths", (code) => describePathsPrompt(subject, code));
  const all = readDescriptions(reply.text);
  const descriptions = all.slice(0, conversation.analysis.complexity + SPARE_DESCRIPTIONS);
  const failed: TestAttempt[] =
    all.length === 0 ? [{ problem: "The reply described no path.", verdicts: [] }] : [];
  const surplus = all.slice(descriptions.length).join("\n");
  conversation.llm.patience?.note(reply, all.length > 0, "list of paths");
  record(
    surplus ? [{ note: `Took only the first ${descriptions.length} descriptions.`, code: surplus }] : [],
    failed,
  );
  yield* failed;
  const requests = descriptions.map((purpose, index) => ({
    title: `Description ${index + 1}`,
    stub: {
      name: `${testPrefix(subject.focal)}_case_${index + 1}`,
      docstring: [purpose.replaceAll('"""', "'''")],
    },
    purpose,
  }));
  yield* stubByStub(conversation, requests);
}
