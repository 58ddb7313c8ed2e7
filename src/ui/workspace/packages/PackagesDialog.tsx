import "./packages.css";
import { Trash2 } from "lucide-react";
import { type ChangeEvent, type FormEvent, type ReactNode, useEffect, useState } from "react";
import { describeSize, type Package, pinOf } from "../../../packages/package";
import { useApp, useValue } from "../../kit/app";
import { IconButton } from "../../kit/controls/Button";
import { Field } from "../../kit/controls/Field";
import { Modal } from "../../kit/controls/Modal";
import { isBusyAtom } from "../jobs";
import { workspaceAtom } from "../workspace";
import { install, installWheels, selectionOf, uninstall } from "./installing";
import { packagesDialogAtom } from "./state";

export function PackagesDialog({ initialName }: { initialName: string }): ReactNode {
  const app = useApp();
  const [typed, setTyped] = useState(initialName);
  const [used, setUsed] = useState<Package[]>();
  const pins = useValue(workspaceAtom, ({ packages }) => packages);
  const isBusy = useValue(isBusyAtom);
  // biome-ignore lint/correctness/useExhaustiveDependencies: the selection follows from the pins
  useEffect(() => void selectionOf(app).then((selection) => setUsed(selection.used)), [pins]);
  const close = (): void => app.set(packagesDialogAtom, undefined);
  const submit = (event: FormEvent): void => {
    event.preventDefault();
    close();
    void install(
      app,
      typed
        .replace(/^\s*[%!]?pip3? install\s/, "")
        .trim()
        .split(/(?<![<>=~,])[\s,]+(?=[A-Za-z"'])/),
    );
  };
  const addWheels = async ({ target }: ChangeEvent<HTMLInputElement>): Promise<void> => {
    const read = [...(target.files ?? [])].map(async (file) => ({
      path: file.name,
      bytes: new Uint8Array(await file.arrayBuffer()),
    }));
    close();
    await installWheels(app, await Promise.all(read));
  };
  return (
    <Modal title="Packages" onClose={close}>
      <form className="stack" onSubmit={submit}>
        <Field
          label="Package"
          placeholder="pandas, or attrs==25.3.0"
          hint="Common ones come from this site, and others from Pyodide's site or PyPI. Check the spelling: anyone can publish there."
          value={typed}
          onChange={setTyped}
        />
        <button type="submit" className="button primary" disabled={isBusy || typed.trim() === ""}>
          Install
        </button>
      </form>
      <label className="field">
        Or add wheels from this computer
        <input type="file" accept=".whl" multiple disabled={isBusy} onChange={addWheels} />
      </label>
      <ul className="packages" aria-label="Packages of this workspace">
        {pins?.map((pin) => {
          const stored = used?.find((each) => pinOf(each) === pinOf(pin));
          return (
            <li key={pin.name}>
              <span>
                {pin.name} {pin.version}
              </span>
              <span className="aside">{stored ? describeSize([stored]) : used && "not installed"}</span>
              <IconButton label={`Remove ${pin.name}`} disabled={isBusy} onClick={() => uninstall(app, pin)}>
                <Trash2 />
              </IconButton>
            </li>
          );
        })}
      </ul>
    </Modal>
  );
}
