import { LoaderCircle, Square, Swords } from "lucide-react";
import type { ReactNode } from "react";
import { useNet } from "../../nets/state/open-net";
import { useNetRules } from "../../nets/state/rules";
import { stop, useJob } from "../../workspace/jobs";
import { VariantSelect } from "../binding/VariantSelect";
import { ProjectBar } from "../rust/ProjectBar";
import { findRaces, SEARCH_SECONDS, useSearch } from "../state/searching";
import { useSetup } from "../state/setup";

export function useCanSearch(): boolean {
  const isBehind = useNet((net) => net.isBehind);
  return useSetup(({ model, binding }) => model !== undefined && binding.adapter.trim() !== "") && !isBehind;
}

/** While any work is under way, its button stops that. */
export function SearchBar(): ReactNode {
  const status = useJob((job) => job.status);
  const seconds = useSearch((search) => search.seconds);
  const canSearch = useCanSearch();
  const { hidesSearch } = useNetRules();
  const isRust = useSetup(({ language }) => language === "rust");
  if (hidesSearch && !status) return null;
  if (isRust && !status) return <ProjectBar isReady={canSearch} />;
  return (
    <>
      <div className="net-buttons">
        <button
          type="button"
          className={status ? "button race-find" : "button primary race-find"}
          disabled={!status && !canSearch}
          onClick={() => (status ? stop() : findRaces())}
        >
          {status ? <Square /> : <Swords />} {status ? "Stop" : "Find races"}
        </button>
      </div>
      {!isRust && (
        <label className="field net-inline">
          For up to
          <select
            value={seconds}
            onChange={({ target }) => useSearch.setState({ seconds: Number(target.value) })}
          >
            {SEARCH_SECONDS.map((each) => (
              <option key={each} value={each}>
                {each < 60 ? `${each} s` : `${each / 60} min`}
              </option>
            ))}
          </select>
        </label>
      )}
      <VariantSelect />
      {status && (
        <span className="progress">
          <LoaderCircle className="spin" /> <span>{status}…</span>
        </span>
      )}
    </>
  );
}
