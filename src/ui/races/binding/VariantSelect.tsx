import { type ReactNode, useEffect, useState } from "react";
import type { BuiltInRace } from "../../../examples/races";
import { withFile } from "../../../project/project";
import { useApp, useValue } from "../../kit/app";
import { showError } from "../../kit/messages";
import { setupAtom } from "../state/setup";
import { replaceCode } from "./modules";

const EDITED = "edited";

export function useBuiltIn(): BuiltInRace | undefined {
  const app = useApp();
  const name = useValue(setupAtom, ({ races }) => races.builtIn);
  const [all, setAll] = useState<BuiltInRace[]>([]);
  useEffect(() => {
    if (name)
      import("../../../examples/races").then(
        ({ BUILT_IN_RACES }) => setAll(BUILT_IN_RACES),
        (error) => showError(app, error),
      );
  }, [name]);
  return all.find((each) => each.name === name);
}

/** Switches a fault on by putting its text in the subject's file, so a link holds the very code that ran. */
export function VariantSelect(): ReactNode {
  const app = useApp();
  const builtIn = useBuiltIn();
  const { files } = useValue(setupAtom, (setup) => setup.binding);
  const [correct] = builtIn?.binding.files ?? [];
  if (!builtIn?.variants.length || !correct) return null;
  const choices = [{ name: "none", title: "None", text: correct.text }, ...builtIn.variants];
  const text = files.find(({ path }) => path === correct.path)?.text;
  const chosen = choices.find((each) => each.text === text)?.name ?? EDITED;
  const choose = (name: string): void => {
    const { text } = choices.find((each) => each.name === name) ?? correct;
    const change = { files: withFile(files, correct.path, text), subject: undefined };
    replaceCode(app, change, `Replaced your edits to ${correct.path}.`, chosen === EDITED);
  };
  return (
    <label className="field net-inline race-variant">
      Fault
      <select value={chosen} onChange={({ target }) => choose(target.value)}>
        {chosen === EDITED && <option value={EDITED}>As you edited it</option>}
        {choices.map(({ name, title }) => (
          <option key={name} value={name}>
            {title}
          </option>
        ))}
      </select>
    </label>
  );
}
