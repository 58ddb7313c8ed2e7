import type { BackendTools } from "../backend";
import { pythonTools } from "../tasks/tools";
import { exportTest } from "./export";

export const TOOLS: BackendTools = { ...pythonTools(true), exportTest };
