import type { Dropped } from "../../workspace/intake";
import { Unreadable } from "../../workspace/schema";

export async function openNetFiles(dropped: Dropped[]): Promise<void> {
  throw new Unreadable(`${dropped[0]?.path} cannot be opened.`);
}
