import { arrange, type Sketch } from "./layered";

addEventListener("message", ({ data }: MessageEvent<Sketch>) => postMessage(arrange(data)));
