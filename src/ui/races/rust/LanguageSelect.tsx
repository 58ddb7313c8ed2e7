import type { ReactNode } from "react";
import type { Language } from "../../../races/search/types";
import { useNetRules } from "../../nets/state/rules";
import { useSetup } from "../state/setup";
import { chooseLanguage } from "./code";

/** An exercise has no choice, since the grader cannot run Rust. */
export function LanguageSelect(): ReactNode {
  const language = useSetup((setup) => setup.language);
  const { isTask, isLocked } = useNetRules();
  if (isLocked || (isTask && language === "python")) return null;
  return (
    <select
      aria-label="Adapter's language"
      value={language}
      onChange={({ target }) => chooseLanguage(target.value as Language)}
    >
      <option value="python">Python</option>
      <option value="rust">Rust</option>
    </select>
  );
}
