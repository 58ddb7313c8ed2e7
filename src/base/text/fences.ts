const FENCE = /^([ \t]*)(`{3,}|~{3,})[ \t]*(?:\{\.?)?([\w+-]*)[^`]{0,200}$/;

/** What is being looked for in Markdown. */
export interface BlockFilter {
  /** A line that is surely of this kind, and not prose. */
  content: RegExp;
  /** Its names after a fence. Without it, every block is taken. */
  language?: RegExp;
}

interface Block {
  language: string;
  fence: string;
  margin: string;
}

/** For each line: the block that holds it, or whether it is a fence or lies outside. */
function placesOf(lines: string[], isLiteral: (index: number) => boolean): (Block | "fence" | "outside")[] {
  let open: Block | undefined;
  return lines.map((line, index) => {
    const [, margin = "", fence, language = ""] = (!isLiteral(index) && line.match(FENCE)) || [];
    if (!fence || (open && !fence.startsWith(open.fence))) return open ?? "outside";
    open = open ? undefined : { language, fence, margin };
    return "fence";
  });
}

/**
 * The lines, with `undefined` for each fence and for the prose around it. If content stands outside the fences
 * too, only the fences are dropped. A line that `isLiteral`, as in a docstring, is never a fence.
 */
export function fencedLines(
  lines: string[],
  { content, language = /(?:)/ }: BlockFilter,
  isLiteral: (index: number) => boolean = () => false,
): (string | undefined)[] {
  const places = placesOf(lines, isLiteral);
  if (!places.includes("fence")) return lines;
  const blocks = [...new Set(places.filter((place) => typeof place !== "string"))];
  const choices = [
    blocks.filter((block) => language.test(block.language)),
    blocks.filter((block) => block.language === ""),
    blocks,
  ];
  const taken = new Set(choices.find(({ length }) => length > 0));
  const keepsAll =
    taken.size === 0 || lines.some((line, at) => places[at] === "outside" && content.test(line));
  return places.map((place, index) => {
    const line = lines[index] ?? "";
    if (typeof place === "string") return keepsAll && place === "outside" ? line : undefined;
    if (keepsAll) return line;
    return taken.has(place) ? line.slice(line.startsWith(place.margin) ? place.margin.length : 0) : undefined;
  });
}

/** Dropped lines become blank, so that a message names the line that its reader sees. */
export function withoutFences(text: string, content: RegExp): string {
  if (!/```|~~~/.test(text)) return text;
  return fencedLines(text.split(/\r\n?|\n/), { content }).join("\n");
}
