import type { ReactNode } from "react";
import { useApp } from "../../kit/app";
import { NetsView } from "../../nets/NetsView";
import { startNets } from "../../nets/start";
import { startRaces } from "../../races/start";

export function NetsWorkbench(): ReactNode {
  const app = useApp();
  app.start(startNets);
  app.start(startRaces);
  return <NetsView />;
}
