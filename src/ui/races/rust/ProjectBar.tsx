import { Download } from "lucide-react";
import { type ReactNode, useId } from "react";
import { DEFAULT_TOKIO, TOKIO_VERSION, usesTokio } from "../../../races/backends/tokio/binding";
import { useApp, useValue } from "../../kit/app";
import { findRaces, PROJECT_SIZES, searchAtom } from "../state/searching";
import { setupAtom, updateRaces } from "../state/setup";

/** The last release with faults that the built-in net finds, for a class to try. */
const FAULTY_TOKIO = "1.52.2";

/** The page cannot run Rust, so this stands where Find races does for Python. */
export function ProjectBar({ isReady }: { isReady: boolean }): ReactNode {
  const app = useApp();
  const binding = useValue(setupAtom, (setup) => setup.binding);
  const size = useValue(searchAtom, (search) => search.projectSize);
  const versions = useId();
  const { tokio = DEFAULT_TOKIO } = binding;
  return (
    <>
      <div className="net-buttons">
        <button type="button" className="button primary" disabled={!isReady} onClick={() => findRaces(app)}>
          <Download /> Download project
        </button>
      </div>
      <label className="field net-inline">
        With
        <select
          value={size}
          onChange={({ target }) => app.update(searchAtom, { projectSize: Number(target.value) })}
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
              updateRaces(app, { tokio: value === DEFAULT_TOKIO ? undefined : value.trim() })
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
