export type { Entry } from "./examples";
