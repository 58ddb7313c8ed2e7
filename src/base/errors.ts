/**
 * A failure that is no bug of Pathwise: bad input, a missing file, a provider that refuses. Its message says what
 * happened and what to do, and is shown as it is. Any other error is ours.
 */
export class UserError extends Error {}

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
