import type { ReactNode } from "react";
import { useApp, useValue } from "../../kit/app";
import { Field } from "../../kit/controls/Field";
import { Modal } from "../../kit/controls/Modal";
import { Select } from "../../kit/controls/Select";
import { LlmSettings } from "../../llm/LlmSettings";
import { type Settings, settingsAtom } from "../../workspace/settings";
import { SiteField } from "../../workspace/sharing/site";
import { About } from "./About";

const THEMES = { system: "As the system", light: "Light", dark: "Dark" };
const BUDGETS = [2, 5, 15, 60];
const EFFORTS = [1, 4, 16];

export function SettingsDialog({ onClose }: { onClose: () => void }): ReactNode {
  const app = useApp();
  const { theme, budget, effort, packageIndex } = useValue(settingsAtom);
  return (
    <Modal title="Settings" onClose={onClose}>
      <div className="field-row">
        <Select
          label="Theme"
          options={Object.keys(THEMES) as Settings["theme"][]}
          labelOf={(name) => THEMES[name]}
          value={theme}
          onChange={(theme) => app.update(settingsAtom, { theme })}
        />
        <Select
          label="The solver's effort"
          options={EFFORTS}
          labelOf={(times) => (times === 1 ? "Usual" : `${times} times the usual`)}
          value={effort}
          onChange={(effort) => app.update(settingsAtom, { effort })}
        />
        <Select
          label="Longest search by the solver"
          options={BUDGETS}
          labelOf={(seconds) => `${seconds * effort} seconds`}
          value={budget}
          onChange={(budget) => app.update(settingsAtom, { budget })}
        />
      </div>
      <SiteField />
      <Field
        label="Package index"
        type="url"
        placeholder="https://example.org/simple"
        hint="Where to look for packages, if not on PyPI."
        value={packageIndex}
        onChange={(packageIndex) => app.update(settingsAtom, { packageIndex })}
      />
      <LlmSettings />
      <About />
    </Modal>
  );
}
