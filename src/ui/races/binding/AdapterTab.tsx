import { lazy, type ReactNode, Suspense } from "react";
import { useValue } from "../../kit/app";
import { isDraftingAtom, LOADING } from "../llm/views";
import { NoModel } from "../NoModel";
import { apiAtom, racesAtom } from "../state/setup";
import { AdapterPane } from "./AdapterPane";
import { SubjectPane } from "./SubjectPane";

const DraftPane = lazy(() => import("../llm/DraftPane"));

export function AdapterTab(): ReactNode {
  const { model } = useValue(apiAtom);
  const { adapter } = useValue(racesAtom);
  if (useValue(isDraftingAtom))
    return (
      <Suspense fallback={LOADING}>
        <DraftPane />
      </Suspense>
    );
  if (!model && adapter === undefined) return <NoModel />;
  return (
    <div className="race-columns">
      <AdapterPane />
      <SubjectPane />
    </div>
  );
}
