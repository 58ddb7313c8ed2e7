import type { ReactNode } from "react";
import { Messages } from "../shell/Messages";

export function NetsView(): ReactNode {
  return <Messages />;
}
