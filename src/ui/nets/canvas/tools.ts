import { atom } from "jotai/vanilla";
import {
  Circle,
  CircleDot,
  type LucideIcon,
  MousePointer2,
  MoveUpRight,
  RectangleHorizontal,
  Zap,
} from "lucide-react";
import type { Tool } from "../state/editor";
import { rulesAtom } from "../state/rules";

export const TOOLS: { tool: Tool; label: string; key: string; Icon: LucideIcon; hint: string }[] = [
  {
    tool: "fire",
    label: "Fire",
    key: "F",
    Icon: Zap,
    hint: "Click a transition marked ▶ to fire it, or another to see what it lacks.",
  },
  {
    tool: "select",
    label: "Select",
    key: "S",
    Icon: MousePointer2,
    hint: "Click or drag a box to select. Double-click to rename. Drag an arc to bend it.",
  },
  { tool: "place", label: "Place", key: "P", Icon: Circle, hint: "Click to add a place." },
  {
    tool: "transition",
    label: "Transition",
    key: "T",
    Icon: RectangleHorizontal,
    hint: "Click to add a transition.",
  },
  {
    tool: "arc",
    label: "Arc",
    key: "A",
    Icon: MoveUpRight,
    hint: "Drag from one node to another, or to empty ground for a new one.",
  },
  {
    tool: "token",
    label: "Token",
    key: "K",
    Icon: CircleDot,
    hint: "Click a place to add an initial token. With Shift, take one away.",
  },
];

export const offeredToolsAtom = atom((get) =>
  TOOLS.filter(({ tool }) => !get(rulesAtom).isLocked || tool === "fire" || tool === "select"),
);
