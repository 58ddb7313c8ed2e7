import type { ComponentProps, ReactNode } from "react";
import { RECIPES, STRATEGIES, type Strategy } from "../../paths/prompting/strategies";
import { useApp, useValue } from "../kit/app";
import { settingsAtom } from "../workspace/settings";

export function StrategySelect(props: ComponentProps<"select">): ReactNode {
  const app = useApp();
  const strategy = useValue(settingsAtom, (settings) => settings.strategy);
  return (
    <select
      value={strategy}
      title={RECIPES[strategy].hint}
      onChange={({ target }) => app.update(settingsAtom, { strategy: target.value as Strategy })}
      {...props}
    >
      {STRATEGIES.map((each) => (
        <option key={each} title={RECIPES[each].hint}>
          {each}
        </option>
      ))}
    </select>
  );
}
