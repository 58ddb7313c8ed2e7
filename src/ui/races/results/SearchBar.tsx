import { LoaderCircle, Square, Swords } from "lucide-react";
import type { ReactNode } from "react";
import { useApp, useValue } from "../../kit/app";
import { netAtom } from "../../nets/state/open-net";
import { useNetRules } from "../../nets/state/rules";
import { statusAtom, stop } from "../../workspace/jobs";
import { VariantSelect } from "../binding/VariantSelect";
import { ProjectBar } from "../rust/ProjectBar";
import { findRaces, SEARCH_SECONDS, searchAtom } from "../state/searching";
import { setupAtom } from "../state/setup";

export function useCanSearch(): boolean {
  const isBehind = useValue(netAtom, (net) => net.isBehind);
  return (
    useValue(setupAtom, ({ model, binding }) => model !== undefined && binding.adapter.trim() !== "") &&
    !isBehind
  );
}

/** While any work is under way, its button stops that. */
export function SearchBar(): ReactNode {
  const app = useApp();
  const status = useValue(statusAtom);
  const seconds = useValue(searchAtom, (search) => search.seconds);
  const canSearch = useCanSearch();
  const { hidesSearch } = useNetRules();
  const isRust = useValue(setupAtom, ({ language }) => language === "rust");
  if (hidesSearch && !status) return null;
  if (isRust && !status) return <ProjectBar isReady={canSearch} />;
  return (
    <>
      <div className="net-buttons">
        <button
          type="button"
          className={status ? "button race-find" : "button primary race-find"}
          disabled={!status && !canSearch}
          onClick={() => (status ? stop(app) : findRaces(app))}
        >
          {status ? <Square /> : <Swords />} {status ? "Stop" : "Find races"}
        </button>
      </div>
      {!isRust && (
        <label className="field net-inline">
          For up to
          <select
            value={seconds}
            onChange={({ target }) => app.update(searchAtom, { seconds: Number(target.value) })}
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
