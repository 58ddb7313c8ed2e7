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

const TOOLS: { tool: Tool; label: string; key: string; Icon: LucideIcon }[] = [
  { tool: "fire", label: "Fire", key: "F", Icon: Zap },
  { tool: "select", label: "Select", key: "S", Icon: MousePointer2 },
  { tool: "place", label: "Place", key: "P", Icon: Circle },
  { tool: "transition", label: "Transition", key: "T", Icon: RectangleHorizontal },
  { tool: "arc", label: "Arc", key: "A", Icon: MoveUpRight },
  { tool: "token", label: "Token", key: "K", Icon: CircleDot },
];

export const offeredToolsAtom = atom((get) =>
  TOOLS.filter(({ tool }) => !get(rulesAtom).isLocked || tool === "fire" || tool === "select"),
);
