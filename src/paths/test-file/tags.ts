// The footer of a test file lists each generated test under a tag. That is the name of its function and, unless the
// solver wrote the test, a slash and what did. Test files store these, so their form must not change.

/** The LLM's tests are tagged apart from the solver's, so that neither replaces the other's. */
export function llmTag(functionName: string): string {
  return `${functionName}/llm`;
}

/** For a test that has not been seen to pass. It pins nothing, so the LLM's next one can take its place. */
export function draftTag(functionName: string): string {
  return `${functionName}/llm-draft`;
}

export function functionOf(tag: string): string {
  return tag.split("/")[0] ?? "";
}

export function isSolverTag(tag: string): boolean {
  return !tag.includes("/");
}

export function isDraftTag(tag: string): boolean {
  return tag === draftTag(functionOf(tag));
}
