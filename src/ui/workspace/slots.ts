import { type Atom, atom, type PrimitiveAtom } from "jotai/vanilla";
import type { ComponentType } from "react";
import type { Dropped } from "../../project/text-file";
import type { App } from "../kit/app";

/** What the workspace's own views and actions need from the features, which they may not import. */
export interface Slots {
  /** What is wrong with the open source file. It is shown while no action has failed. */
  sourceError: Atom<string | undefined>;
  /** Buttons beside a message, which offer a remedy for what it says. */
  Remedies: ComponentType<{ message: string }>;
  gradeHandIns(app: App, files: Dropped[]): Promise<void>;
  openNetFiles(app: App, files: Dropped[]): Promise<void>;
}

/** `createApp` sets it, before anything reads it. */
export const slotsAtom = atom() as unknown as PrimitiveAtom<Slots>;
