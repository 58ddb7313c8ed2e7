/** The little that the journey needs of a browser that Playwright cannot drive. Elements are found by XPath. */
export interface Driver {
  version: string;
  /** The process from which all of the browser's descend. */
  pid: number;
  /** Whether it can end a thread that never leaves WebAssembly. */
  endsAnyThread: boolean;
  goto(url: string): Promise<void>;
  evaluate<T>(expression: string): Promise<T>;
  click(xpath: string): Promise<void>;
  /** Types into the element that has the focus. */
  type(text: string): Promise<void>;
  screenshot(): Promise<Uint8Array>;
  close(): Promise<void>;
}
