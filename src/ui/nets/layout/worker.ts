import { arrange } from "./layered";
import type { Sketch } from "./sketch";

addEventListener("message", ({ data }: MessageEvent<Sketch>) => postMessage(arrange(data)));
