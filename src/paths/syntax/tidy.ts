const FENCED = /^\s*(`{3,}|~{3,})[^\n]*\n([\s\S]*?)\n[ \t]*\1\s*$/;

function isCode(line: string): boolean {
  return !/^\s*(#|$)/.test(line);
}

/** Removes the indentation of the first line of code, as a method has when it leaves its class. */
export function dedent(text: string): string {
  const lines = text.split("\n");
  const margin = lines.find(isCode)?.match(/^[ \t]*/)?.[0];
  if (!margin) return text;
  return lines.map((line) => (line.startsWith(margin) ? line.slice(margin.length) : line)).join("\n");
}

/** Keeps what was typed at `>>>` and `...`, and blanks the interpreter's answers. */
function withoutPrompts(text: string): string {
  if (!/^\s*>>> /.test(text)) return text;
  return text
    .split("\n")
    .map((line) => line.match(/^\s*(?:>>>|\.\.\.)(?: (.*))?$/)?.[1] ?? "")
    .join("\n");
}

/** Python as people save or paste it, made into what the interpreter would read. */
export function tidySource(text: string): string {
  const plain = text.replace(/^\uFEFF/, "").replace(/\r\n?/g, "\n");
  return dedent(withoutPrompts(plain.replace(FENCED, "$2\n")));
}
