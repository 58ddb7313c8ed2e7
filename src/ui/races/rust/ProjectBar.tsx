import { Download } from "lucide-react";
import { type ReactNode, useId } from "react";
import { DEFAULT_TOKIO, TOKIO_VERSION, usesTokio } from "../../../races/backends/tokio/binding";
import { findRaces, PROJECT_SIZES, useSearch } from "../state/searching";
import { updateRaces, useSetup } from "../state/setup";

/** The last release with faults that the built-in net finds, for a class to try. */
const FAULTY_TOKIO = "1.52.2";

/** The page cannot run Rust, so this stands where Find races does for Python. */
export function ProjectBar({ isReady }: { isReady: boolean }): ReactNode {
  const binding = useSetup((setup) => setup.binding);
  const size = useSearch((search) => search.projectSize);
  const versions = useId();
  const { tokio = DEFAULT_TOKIO } = binding;
  return (
    <>
      <div className="net-buttons">
        <button type="button" className="button primary" disabled={!isReady} onClick={() => findRaces()}>
          <Download /> Download project
        </button>
      </div>
      <label className="field net-inline">
        With
        <select
          value={size}
          onChange={({ target }) => useSearch.setState({ projectSize: Number(target.value) })}
        >
          {PROJECT_SIZES.map((each) => (
            <option key={each} value={each}>
              {each} scenarios
            </option>
          ))}
        </select>
      </label>
      {usesTokio(binding) && (
        <label className="field net-inline race-version">
          Tokio
          <input
            value={tokio}
            list={versions}
            maxLength={12}
            spellCheck={false}
            aria-invalid={!TOKIO_VERSION.test(tokio)}
            onChange={({ target: { value } }) =>
              updateRaces({ tokio: value === DEFAULT_TOKIO ? undefined : value.trim() })
            }
          />
        </label>
      )}
      <datalist id={versions}>
        <option>{DEFAULT_TOKIO}</option>
        <option>{FAULTY_TOKIO}</option>
      </datalist>
    </>
  );
}
