import { Swords } from "lucide-react";
import type { ReactNode } from "react";
import { useApp, useValue } from "../../kit/app";
import { useNetRules } from "../../nets/state/rules";
import { ButtonOrStop, JobStatus } from "../../workspace/job-controls";
import { isBusyAtom } from "../../workspace/jobs";
import { VariantSelect } from "../binding/VariantSelect";
import { ProjectBar } from "../cargo/ProjectBar";
import { findRaces, searchSecondsAtom } from "../state/searching";
import { setupAtom } from "../state/setup";

const SEARCH_SECONDS = [10, 30, 120, 600];

/** While any work is under way, its button stops that. */
export function SearchBar(): ReactNode {
  const app = useApp();
  const isBusy = useValue(isBusyAtom);
  const seconds = useValue(searchSecondsAtom);
  const { canSearch, backend } = useValue(setupAtom);
  const { hidesSearch } = useNetRules();
  if (hidesSearch && !isBusy) return null;
  if (!backend.isSandboxed && !isBusy) return <ProjectBar />;
  return (
    <>
      <div className="net-buttons">
        <ButtonOrStop
          look="primary"
          style={{ width: "7.5rem" }}
          disabled={!canSearch}
          onClick={() => findRaces(app)}
        >
          <Swords /> Find races
        </ButtonOrStop>
      </div>
      {backend.isSandboxed && (
        <label className="field net-inline">
          For up to
          <select value={seconds} onChange={({ target }) => app.set(searchSecondsAtom, Number(target.value))}>
            {SEARCH_SECONDS.map((each) => (
              <option key={each} value={each}>
                {each < 60 ? `${each} s` : `${each / 60} min`}
              </option>
            ))}
          </select>
        </label>
      )}
      <VariantSelect />
      <JobStatus />
    </>
  );
}
