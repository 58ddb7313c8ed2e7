import { lazy, type ReactNode, Suspense, useMemo } from "react";
import { useApp, useValue } from "../../kit/app";
import { Empty } from "../../kit/controls/Empty";
import { useNetRules } from "../../nets/state/rules";
import { isBusyAtom } from "../../workspace/jobs";
import { DraftButton, DraftView, llmViewsAtom } from "../llm/views";
import { NoModel } from "../NoModel";
import { coverageOf } from "../results/coverage";
import { useWatched } from "../state/seen";
import { setupAtom } from "../state/setup";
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
  const app = useApp();
  const binding = useValue(setupAtom, (setup) => setup.binding);
  const isBusy = useValue(isBusyAtom);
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
      onChoose={(path) => chooseSubject(app, path)}
      onOpen={(chosen) => openModules(app, chosen)}
    >
      <Empty title={`The subject is Python's own ${module}`}>
        To try a change to it, edit a copy. Or open a file whose class of the same name stands in for it.
      </Empty>
      <button
        type="button"
        className="button"
        disabled={isBusy || isLocked}
        onClick={() => copyInstalledSubject(app)}
      >
        Edit a copy
      </button>
    </SubjectPane>
  );
}

export function AdapterTab(): ReactNode {
  const app = useApp();
  const isInUse = useValue(
    setupAtom,
    ({ model, races }) => model !== undefined || races.adapter !== undefined,
  );
  const isDrafting = useValue(llmViewsAtom, (views) => views.isDrafting);
  const isRust = useValue(setupAtom, ({ language }) => language === "rust");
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
        onWrite={() => writeStartingAdapter(app)}
        buttons={<DraftButton className="button quiet">Draft with an LLM</DraftButton>}
      />
      <PythonSubject />
    </div>
  );
}
