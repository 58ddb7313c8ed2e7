import { atom } from "jotai/vanilla";
import { Download } from "lucide-react";
import { type ReactNode, useId } from "react";
import { DEFAULT_TOKIO, TOKIO_VERSION, usesTokio } from "../../../races/backends/tokio/binding";
import { useApp, useValue } from "../../kit/app";
import { Button } from "../../kit/controls/Button";
import { downloadScenarios } from "../results/download";
import { setupAtom, updateRaces } from "../state/setup";
import { ownScenarios } from "../state/shown";

/** The last release with faults that the built-in net finds, for a class to try. */
const FAULTY_TOKIO = "1.52.2";

const PROJECT_SIZES = [5, 36, 300];

const sizeAtom = atom(300);

/** The page cannot run Rust, so this stands where Find races does for Python. */
export function ProjectBar(): ReactNode {
  const app = useApp();
  const { binding, canSearch } = useValue(setupAtom);
  const size = useValue(sizeAtom);
  const versions = useId();
  const download = () => downloadScenarios(app, ownScenarios(app), size);
  const { tokio = DEFAULT_TOKIO } = binding;
  return (
    <>
      <div className="net-buttons">
        <Button look="primary" disabled={!canSearch} onClick={download}>
          <Download /> Download project
        </Button>
      </div>
      <label className="field net-inline">
        With
        <select value={size} onChange={({ target }) => app.set(sizeAtom, Number(target.value))}>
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
