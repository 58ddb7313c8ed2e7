import { isLiteral, scanLines, startsStatement } from "./lines";

const PROMPT = /^\s*(?:>>>|In \[\d+\]:)(?: (.*))?$/;
const CONTINUATION = /^\s*\.\.\.:?(?: (.*))?$/;

/** Surely code: neither prose nor the interpreter's answer. */
export const CODE_LINE =
  /^\s*((async )?def \w+ ?[([]|class \w+(\(.*\))?:$|import [\w.]+( as \w+)?$|from [\w.]+ import )/;

const HEADER_THEN_DOTS = /^(async def|def|class) [^#\n]*: *\n(\.\.\.| +\.\.\.:) [ \t]/;

/** A selection that starts at `def` leaves the first prompt behind. This puts it back. */
function withFirstPrompt(text: string): string {
  const second = HEADER_THEN_DOTS.test(text) ? scanLines(text)[1] : undefined;
  return second && startsStatement(second) ? `>>> ${text}` : text;
}

/** Keeps what was typed at `>>>` and `...`, or IPython's prompts. Answers and statements that raised become blank. */
export function withoutPrompts(given: string): string {
  const text = withFirstPrompt(given);
  if (!/>>>|In \[/.test(text)) return given;
  const lines = scanLines(text);
  const start = lines.findIndex((line) => !isLiteral(line) && PROMPT.test(line.text));
  if (start < 0) return given;
  const before = lines.slice(0, start).map((line) => line.text);
  const kept = before.some((line) => CODE_LINE.test(line)) ? before : before.map(() => "");
  let statement = start;
  let isOpen = false;
  for (const { text: line } of lines.slice(start)) {
    const prompt = line.match(PROMPT);
    const typed: RegExpMatchArray | null = prompt ?? (isOpen ? line.match(CONTINUATION) : null);
    if (prompt) statement = kept.length;
    // IDLE shows no dots.
    const isBody: boolean = isOpen && /^(\s|$)/.test(line) && /^@|:\s*$/.test(kept[statement] ?? "");
    // A prompt that has strayed into a file must not cost the rest of it.
    if (!typed && !isBody && CODE_LINE.test(line)) return given;
    if (isOpen && line.startsWith("Traceback (most recent")) kept.fill("", statement);
    kept.push(typed ? (typed[1] ?? "") : isBody ? line : "");
    isOpen = typed !== null || isBody;
  }
  return kept.join("\n");
}
