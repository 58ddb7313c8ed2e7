import type { ComponentProps, ReactNode } from "react";
import { RECIPES, STRATEGIES, type Strategy } from "../../../paths/prompting/strategies";
import { useSettings } from "../../workspace/settings";

export function StrategySelect(props: ComponentProps<"select">): ReactNode {
  const strategy = useSettings((settings) => settings.strategy);
  return (
    <select
      value={strategy}
      title={RECIPES[strategy].hint}
      onChange={({ target }) => useSettings.setState({ strategy: target.value as Strategy })}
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
