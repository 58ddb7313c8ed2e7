/**
 * A failure that is no bug of Pathwise: bad input, a missing file, a provider that refuses. Its message says what
 * happened and what to do, and is shown as it is. Any other error is ours.
 */
export class UserError extends Error {
  override name = "UserError";
}

export const NOT_FETCHED =
  "A part of Pathwise could not be fetched. Check your connection and reload the page. Your work is kept.";

/** How Chromium, Firefox and Safari say that a part of the page could not be fetched. */
const FAILED_IMPORT = /dynamically imported module|Importing a module script failed/;

/** A string is a message for the user too. Our own errors are owned up to, so that nobody looks for a fault in their code. */
export function describeError(error: unknown): string {
  if (typeof error === "string") return error;
  if (error instanceof UserError) return error.message;
  if (FAILED_IMPORT.test(`${error}`)) return NOT_FETCHED;
  return `Something went wrong in Pathwise itself, and your work is kept. ${error}`;
}

/** A link, file or draft that cannot be opened. */
export class Unreadable extends UserError {}

/** The user's code or tests could not be run at all. `output` is what Python or Cargo printed. */
export class CannotRun extends UserError {
  constructor(
    message: string,
    readonly output = "",
  ) {
    super(message);
  }
}
