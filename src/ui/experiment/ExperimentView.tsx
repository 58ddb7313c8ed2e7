import type { ReactNode } from "react";
import { Messages } from "../shell/Messages";

export function ExperimentView(): ReactNode {
  return <Messages />;
}
