import { fstatSync, writeFileSync } from "node:fs";
import { escapeControls } from "../base/text/escapes";

/** Names, messages and output come from other people's files, and must not command the terminal. */
export function printOnlyText(stream: NodeJS.WritableStream): void {
  const write = stream.write.bind(stream) as (chunk: unknown, ...rest: unknown[]) => boolean;
  stream.write = (chunk: unknown, ...rest: unknown[]) =>
    write(typeof chunk === "string" ? escapeControls(chunk.replaceAll("\r\n", "\n")) : chunk, ...rest);
}

/** Where the shell has sent a stream to a file, Node takes a short write for a whole one, and loses the rest. */
export function failOnShortWrite(stream: NodeJS.WriteStream & { fd: number }): void {
  if (!fstatSync(stream.fd).isFile()) return;
  stream._write = (chunk: Buffer, _encoding, done) => {
    try {
      writeFileSync(stream.fd, chunk);
      done();
    } catch (error) {
      done(error as Error);
    }
  };
}
