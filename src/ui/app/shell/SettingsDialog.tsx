import type { ReactNode } from "react";
import { useApp, useValue } from "../../kit/app";
import { Modal } from "../../kit/controls/Modal";
import { LlmSettings } from "../../llm/LlmSettings";
import { type Settings, settingsAtom } from "../../workspace/settings";
import { SiteField } from "../../workspace/sharing/site";
import { About } from "./About";

const BUDGETS = [2, 5, 15, 60];

export function SettingsDialog({ onClose }: { onClose: () => void }): ReactNode {
  const app = useApp();
  const { theme, budget } = useValue(settingsAtom);
  return (
    <Modal title="Settings" onClose={onClose}>
      <div className="field-row">
        <label className="field">
          Theme
          <select
            value={theme}
            onChange={({ target }) => app.update(settingsAtom, { theme: target.value as Settings["theme"] })}
          >
            <option value="system">As the system</option>
            <option value="light">Light</option>
            <option value="dark">Dark</option>
          </select>
        </label>
        <label className="field">
          Longest search by the solver
          <select
            value={budget}
            onChange={({ target }) => app.update(settingsAtom, { budget: Number(target.value) })}
          >
            {BUDGETS.map((seconds) => (
              <option key={seconds} value={seconds}>
                {seconds} seconds
              </option>
            ))}
          </select>
        </label>
      </div>
      <SiteField />
      <LlmSettings />
      <About />
    </Modal>
  );
}
