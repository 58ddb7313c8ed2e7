import type { Scene } from "./figures";
import { type Box, crosses, overlap, segmentsOf } from "./geometry";

type Named = Box & { id?: string; text?: string };

export function clashes(boxes: Named[]): (string | undefined)[][] {
  return boxes.flatMap((box, index) =>
    boxes
      .slice(0, index)
      .flatMap((other) => (overlap(box, other) > 0.01 ? [[box.id ?? box.text, other.id ?? other.text]] : [])),
  );
}

export function overlaps({ figures, texts }: Scene): (string | undefined)[][] {
  return clashes([...figures.values(), ...texts.filter(({ role }) => role !== "transition")]);
}

export function struckThrough({ arrows, texts }: Scene): string[] {
  const segments = [...arrows.values()].flatMap(({ line }) => segmentsOf(line));
  return texts.filter((text) => segments.some(([a, b]) => crosses(text, a, b))).map(({ text }) => text);
}
