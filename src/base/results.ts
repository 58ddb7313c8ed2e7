/** What a run returned, with what it takes to tell whether it still holds. */
export interface Result<T> {
  /** What it is about, such as a file's path or a net's id. Each subject keeps its latest result. */
  subject: string;
  /** A digest of all that it was computed from. */
  inputs: string;
  value: T;
}

/** An edit never drops a result, so undoing the edit makes it fresh again. */
export function resultFor<T>(
  results: readonly Result<T>[],
  subject: string,
  inputs: string,
): { value: T; isStale: boolean } | undefined {
  const found = results.find((result) => result.subject === subject);
  return found && { value: found.value, isStale: found.inputs !== inputs };
}

/** The value, unless there is none or it is stale. */
export function freshResult<T>(
  results: readonly Result<T>[],
  subject: string,
  inputs: string,
): T | undefined {
  return results.find((result) => result.subject === subject && result.inputs === inputs)?.value;
}

export function withResult<T>(results: readonly Result<T>[], added: Result<T>): Result<T>[] {
  return [...results.filter(({ subject }) => subject !== added.subject), added];
}
