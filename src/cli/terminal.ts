import { escapeControls } from "../text/escapes";

/** Names, messages and output come from other people's files, and must not command the terminal. */
export function printOnlyText(stream: NodeJS.WritableStream): void {
  const write = stream.write.bind(stream) as (chunk: unknown, ...rest: unknown[]) => boolean;
  stream.write = (chunk: unknown, ...rest: unknown[]) =>
    write(typeof chunk === "string" ? escapeControls(chunk.replaceAll("\r\n", "\n")) : chunk, ...rest);
}
