import { ARC_KINDS, type Point } from "../net";
import { scanField, scanName } from "./words";

/** Lines and columns count from 1. */
export interface TextRange {
  line: number;
  column: number;
  endColumn: number;
}

export interface TextProblem extends TextRange {
  message: string;
}

export interface FieldText extends TextRange {
  value: string;
}

export class BadLine extends Error {
  constructor(
    message: string,
    readonly range: TextRange,
  ) {
    super(message);
  }
}

const NUMBER = String.raw`\s*([-+]?\d+(?:\.\d*)?(?:e[-+]?\d+)?)\s*`;
const POINT = new RegExp(String.raw`^\(${NUMBER},${NUMBER}\)`);
const ARC = String.raw`(?:${ARC_KINDS.join("|")})\s+(?:"(?:[^"\\]|\\.)*"|[^\s:=#]+)`;
const PLACEMENT = new RegExp(String.raw`^\w+\s+(?:at\s*\(|${ARC}\s+(?:via\s*\(|id\s))`);

/** A cursor over one line of a net's text. */
export class Line {
  private at = 0;

  constructor(
    private readonly text: string,
    readonly number: number,
  ) {
    this.advance(0);
  }

  private get rest(): string {
    return this.text.slice(this.at);
  }

  private advance(length: number): TextRange {
    const column = this.at + 1;
    this.at += length;
    while (/[\s\p{Cf}]/u.test(this.text[this.at] ?? "")) this.at++;
    return { line: this.number, column, endColumn: column + length };
  }

  get isOver(): boolean {
    return this.at === this.text.length || this.text[this.at] === "#";
  }

  /** Tells `place at (1, 2)`, which places a node named "place", from the line that declares one. */
  get isPlacement(): boolean {
    return PLACEMENT.test(this.rest);
  }

  /** What follows the `#`, once the line is over. */
  get comment(): string | undefined {
    return this.text[this.at] === "#" ? this.rest.replace(/^# ?/, "") : undefined;
  }

  fail(message: string): never {
    const column = this.isOver ? Math.max(1, this.text.slice(0, this.at).trimEnd().length) : this.at + 1;
    const endColumn = column + (this.isOver ? 1 : (this.rest.match(/^\S+/)?.[0].length ?? 1));
    const hint = /^[“”‘’„]/.test(this.rest) ? " Replace curly quotes with straight ones." : "";
    throw new BadLine(message + hint, { line: this.number, column, endColumn });
  }

  sees(symbol: string): boolean {
    return this.text.startsWith(symbol, this.at);
  }

  accept(symbol: string): boolean {
    if (!this.sees(symbol)) return false;
    this.advance(symbol.length);
    return true;
  }

  keyword<Keyword extends string>(keywords: readonly Keyword[]): Keyword | undefined {
    const word = scanName(this.rest)?.value;
    return keywords.find((keyword) => keyword === word && this.accept(keyword));
  }

  name(what: string): FieldText {
    const scanned = scanName(this.rest);
    if (!scanned?.value) this.fail(`Expected ${what}: a word, or any text in double quotes.`);
    return { value: scanned.value, ...this.advance(scanned.length) };
  }

  field(endsAtEquals = false): FieldText {
    const { value, length } = scanField(this.rest, endsAtEquals);
    return { value, ...this.advance(length) };
  }

  point(): Point {
    const [text = "", x, y] = this.rest.match(POINT) ?? [];
    const point = { x: Number(x), y: Number(y) };
    if (!Number.isFinite(point.x + point.y)) this.fail("Expected a point, such as (120, 40).");
    this.advance(text.length);
    return point;
  }
}
