import type { ReactNode } from "react";
import { useValue } from "../../kit/app";
import { DraftView, isDraftingAtom } from "../llm/views";
import { NoModel } from "../NoModel";
import { apiAtom, racesAtom } from "../state/setup";
import { AdapterPane } from "./AdapterPane";
import { SubjectPane } from "./SubjectPane";

export function AdapterTab(): ReactNode {
  const { model } = useValue(apiAtom);
  const { adapter } = useValue(racesAtom);
  if (useValue(isDraftingAtom)) return <DraftView />;
  if (!model && adapter === undefined) return <NoModel />;
  return (
    <div className="race-columns">
      <AdapterPane />
      <SubjectPane />
    </div>
  );
}
