import type { ReactNode } from "react";
import type { BuiltInRace } from "../../../examples/races/catalogue";
import { withFile } from "../../../project/project";
import { useApp, useValue } from "../../kit/app";
import { useLoaded } from "../state/host";
import { bindingAtom, racesAtom } from "../state/setup";
import { replaceCode } from "./modules";

const EDITED = "edited";

const loadBuiltIn = async (name: string) => (await import("../../../examples/races")).builtInRace(name);

export function useBuiltIn(): BuiltInRace | undefined {
  return useLoaded(useValue(racesAtom).builtIn, loadBuiltIn);
}

/** Switches a fault on by putting its text in the subject's file, so a link holds the very code that ran. */
export function VariantSelect(): ReactNode {
  const app = useApp();
  const builtIn = useBuiltIn();
  const { files } = useValue(bindingAtom);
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
