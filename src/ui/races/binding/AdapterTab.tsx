import { lazy, type ReactNode, Suspense, useMemo } from "react";
import { Empty } from "../../kit/controls/Empty";
import { useNetRules } from "../../nets/state/rules";
import { useJob } from "../../workspace/jobs";
import { DraftButton, DraftView, useLlmViews } from "../llm/views";
import { NoModel } from "../NoModel";
import { coverageOf } from "../results/coverage";
import { useWatched } from "../state/seen";
import { useSetup } from "../state/setup";
import {
  chooseSubject,
  copyInstalledSubject,
  installedModule,
  openModules,
  subjectFile,
  writeStartingAdapter,
} from "./modules";
import { AdapterPane, SubjectPane } from "./panes";

const RustAdapterTab = lazy(() => import("../rust/RustAdapterTab"));

function PythonSubject(): ReactNode {
  const binding = useSetup((setup) => setup.binding);
  const isBusy = useJob(({ status }) => status !== undefined);
  const watched = useWatched();
  const { isLocked } = useNetRules();
  const file = subjectFile(binding);
  const coverage = useMemo(
    () => (watched && watched.subject.text === file?.text ? coverageOf(watched) : []),
    [watched, file],
  );
  const module = installedModule(binding);
  return (
    <SubjectPane
      file={file}
      library={module && `${module}, as installed`}
      decorations={coverage}
      onChoose={chooseSubject}
      onOpen={openModules}
    >
      <Empty title={`The subject is Python's own ${module}`}>
        To try a change to it, edit a copy. Or open a file whose class of the same name stands in for it.
      </Empty>
      <button type="button" className="button" disabled={isBusy || isLocked} onClick={copyInstalledSubject}>
        Edit a copy
      </button>
    </SubjectPane>
  );
}

export function AdapterTab(): ReactNode {
  const isInUse = useSetup(({ model, races }) => model !== undefined || races.adapter !== undefined);
  const isDrafting = useLlmViews((views) => views.isDrafting);
  const isRust = useSetup(({ language }) => language === "rust");
  if (isDrafting) return <DraftView />;
  if (!isInUse) return <NoModel />;
  if (isRust)
    return (
      <Suspense fallback={<p className="empty">Loading…</p>}>
        <RustAdapterTab />
      </Suspense>
    );
  return (
    <div className="race-columns">
      <AdapterPane
        onWrite={writeStartingAdapter}
        buttons={<DraftButton className="button quiet">Draft with an LLM</DraftButton>}
      />
      <PythonSubject />
    </div>
  );
}
