import { CircleCheck, TriangleAlert } from "lucide-react";
import { lazy, type ReactNode, Suspense, useDeferredValue, useMemo } from "react";
import { BACKENDS, type BackendName, DEFAULT_LANGUAGE } from "../../../races/backends/backends";
import { useApp, useValue } from "../../kit/app";
import { Button } from "../../kit/controls/Button";
import { Select } from "../../kit/controls/Select";
import { LOCKED, useNetRules } from "../../nets/state/rules";
import { TextEditor } from "../../workspace/TextEditor";
import { Invitation } from "../Invitation";
import { DraftButton, isDraftingAtom, LOADING } from "../llm/views";
import { NoModel } from "../NoModel";
import { useLoaded } from "../state/host";
import { apiAtom, racesAtom, setupAtom, updateRaces } from "../state/setup";
import { chooseLanguage, loadAnalyser, writeStartingAdapter } from "./modules";
import { SubjectPane } from "./SubjectPane";

const DraftPane = lazy(() => import("../llm/DraftPane"));

/** What can be seen to be wrong with an adapter that the page cannot run. */
function Structure(): ReactNode {
  const { model, backend, binding } = useValue(setupAtom);
  const analyser = useLoaded(backend, loadAnalyser);
  const text = useDeferredValue(binding.adapter);
  const problems = useMemo(() => model && analyser?.checkAdapter?.(model, text), [analyser, model, text]);
  if (!problems) return null;
  const [first, ...others] = problems;
  return (
    <p
      className="with-icon race-callout"
      role="status"
      aria-label="Structure"
      data-tone={first ? "unknown" : "good"}
    >
      {first ? <TriangleAlert /> : <CircleCheck />}
      <span>
        {first ?? "It has a method for each call. Only cargo can check the types."}
        {others.length > 0 && ` There ${others.length > 1 ? "are" : "is"} ${others.length} more.`}
      </span>
    </p>
  );
}

function AdapterPane(): ReactNode {
  const app = useApp();
  const { id, backend } = useValue(setupAtom);
  const { adapter, language = DEFAULT_LANGUAGE } = useValue(racesAtom);
  const { isTask, isLocked } = useNetRules();
  // An exercise keeps a language that the grader can run.
  const canChoose = !isLocked && !(isTask && backend.isSandboxed);
  const writeAfresh = () => writeStartingAdapter(app);
  return (
    <section className="pane" aria-label="Adapter">
      <div className="net-subbar">
        <h2>Adapter</h2>
        {canChoose && (
          <Select
            aria-label="Adapter's language"
            value={language}
            options={Object.keys(BACKENDS) as BackendName[]}
            labelOf={(each) => BACKENDS[each].name}
            onChange={(chosen) => chooseLanguage(app, chosen)}
          />
        )}
        <span className="spacer" />
        {adapter !== undefined && !isLocked && (
          <Button look="quiet" onClick={writeAfresh}>
            Write afresh
          </Button>
        )}
        {backend.isSandboxed && <DraftButton look="quiet">Draft with an LLM</DraftButton>}
      </div>
      {adapter === undefined ? (
        <Invitation title="There is no adapter yet" action="Write a starting adapter" onClick={writeAfresh}>
          Paste or open your {backend.unit} as the subject first. The starting adapter then calls its methods,
          one for each of the net's calls.
        </Invitation>
      ) : (
        <>
          <TextEditor
            id={`net ${id} adapter`}
            name="the adapter"
            label="Adapter"
            language={backend.syntax}
            text={adapter}
            hasGutter
            lock={isLocked ? LOCKED : undefined}
            write={isLocked ? undefined : (adapter) => updateRaces(app, { adapter })}
          />
          <Structure />
        </>
      )}
    </section>
  );
}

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
