import type { ReactNode } from "react";
import type { Language } from "../../../races/search/types";
import { useApp, useValue } from "../../kit/app";
import { useNetRules } from "../../nets/state/rules";
import { setupAtom } from "../state/setup";
import { chooseLanguage } from "./code";

/** An exercise has no choice, since the grader cannot run Rust. */
export function LanguageSelect(): ReactNode {
  const app = useApp();
  const language = useValue(setupAtom, (setup) => setup.language);
  const { isTask, isLocked } = useNetRules();
  if (isLocked || (isTask && language === "python")) return null;
  return (
    <select
      aria-label="Adapter's language"
      value={language}
      onChange={({ target }) => chooseLanguage(app, target.value as Language)}
    >
      <option value="python">Python</option>
      <option value="rust">Rust</option>
    </select>
  );
}
