import { fenced } from "../../../llm/repair-loop";
import type { ProjectFile } from "../../../project/project";
import EXAMPLE_NET from "./example.net?raw";
import EXAMPLE_CLASS from "./example.py?raw";
import EXAMPLE_ADAPTER from "./example_adapter.py?raw";
import type { DraftText } from "./read";

/** The class to describe, and the module that holds it. */
export interface DraftSubject {
  module: string;
  className: string;
  text: string;
  /** The module, and all that it may import. */
  files: ProjectFile[];
}

export function draftPrompt({ module, className, text }: DraftSubject): string {
  return [
    "Describe a Python class as a coloured Petri net, and write the adapter that performs the net's calls on it.",
    "",
    "## The net",
    "Say what the class should do, even where its code has a race. Each call takes effect in one step.",
    "A place holds the state. input takes a token, output puts one, and read only looks. Expressions are Python's.",
    "The types are int, bool, str, list[T], tuple[A, B], an enum (enum Colour = red, blue) and an identity.",
    "with gives a few values for each argument. Only an input or a read arc gives a value to any other variable.",
    "Each transition has one api line:",
    "api call NAME(ARGUMENTS), then optionally returns VARIABLE, raises ERROR or blocks, then optionally else raises ERROR.",
    "api resume NAME and api cancel NAME end the blocked call named by the variable task.",
    "api observe NAME returns VARIABLE is a reading, and has only read arcs.",
    "",
    "## The adapter",
    "It has set_up, and a method for each NAME of a call or an observer.",
    "",
    "## Example",
    "turnstile.py:",
    fenced("python", EXAMPLE_CLASS),
    "Its net and adapter:",
    fenced("net", EXAMPLE_NET),
    fenced("python", EXAMPLE_ADAPTER),
    "",
    "## The class",
    `${module}.py:`,
    fenced("python", text),
    `Write the net of ${className}, and then its adapter, which starts with: import ${module} as subject`,
    "Reply with these two code blocks and nothing else. The first is in the net language, like the example's, and starts:",
    fenced("net", `net "${className}"\n\nplace`),
  ].join("\n");
}

/** A repair's prompt stands alone, like every prompt, so it can be pasted into a new chat. */
export function repairPrompt(subject: DraftSubject, { net, adapter }: DraftText, problem: string): string {
  return [
    draftPrompt(subject),
    "",
    "## Refused attempt",
    ...(net ? [fenced("net", net)] : []),
    ...(adapter ? [fenced("python", adapter)] : []),
    problem,
    "",
    "Mend that, and write in full the block that you change. Reply with code and nothing else.",
  ].join("\n");
}
