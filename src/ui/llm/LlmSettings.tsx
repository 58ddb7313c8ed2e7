import { CircleAlert, CircleCheck, LoaderCircle } from "lucide-react";
import { type ReactNode, useEffect, useId, useRef, useState } from "react";
import { describeError, UserError } from "../../base/errors";
import { connectLlm, listModels } from "../../llm/connect";
import { usualReplyTokens } from "../../llm/meter";
import { PROVIDER_NAMES, PROVIDERS } from "../../llm/providers";
import { RECIPES } from "../../paths/prompting/strategies";
import { useApp, useValue } from "../kit/app";
import { Button } from "../kit/controls/Button";
import { Check } from "../kit/controls/Check";
import { Field } from "../kit/controls/Field";
import { Select } from "../kit/controls/Select";
import { Warning } from "../kit/controls/Warning";
import { endpointOf, setBaseUrl, setProvider, settingsAtom } from "../workspace/settings";
import { StrategySelect } from "./StrategySelect";

/** The shortest reply that every provider lets a request ask for. */
const TRIAL_TOKENS = 16;

interface ConnectionCheck {
  state: "busy" | "good" | "bad";
  text: string;
}

const ICONS = {
  busy: <LoaderCircle className="spin" />,
  good: <CircleCheck color="var(--good)" />,
  bad: <CircleAlert color="var(--bad)" />,
};

/** It is mounted anew for each address and key, so that what it shows is always about those. */
function ModelChoice(): ReactNode {
  const app = useApp();
  const model = useValue(settingsAtom, (settings) => settings.model);
  const [models, setModels] = useState<string[]>([]);
  const [check, setCheck] = useState<ConnectionCheck>();
  const listId = useId();
  const running = useRef<AbortController>(undefined);
  useEffect(() => () => running.current?.abort(), []);

  const attempt = async (work: (signal: AbortSignal) => Promise<string>): Promise<void> => {
    running.current?.abort();
    running.current = new AbortController();
    const { signal } = running.current;
    setCheck({ state: "busy", text: "Asking the server…" });
    try {
      setCheck({ state: "good", text: await work(signal) });
    } catch (error) {
      if (!signal.aborted) setCheck({ state: "bad", text: describeError(error) });
    }
  };
  const list = async (signal: AbortSignal): Promise<string> => {
    const names = await listModels(endpointOf(app.get(settingsAtom)), signal);
    setModels(names);
    if (names.length === 0) throw new UserError("The server lists no model. Load or download one there.");
    if (names.length > 1) return `The server has ${names.length} models. Choose one in the field above.`;
    app.update(settingsAtom, { model: names[0] });
    return `The server has one model, ${names[0]}.`;
  };
  // A list may be open to anyone, so only a reply shows that the key and the credit are good.
  const test = async (signal: AbortSignal): Promise<string> => {
    if (!model.trim()) {
      const listed = await list(signal);
      if (!app.get(settingsAtom).model) return listed;
    }
    const endpoint = endpointOf(app.get(settingsAtom));
    const onWait = (text: string): void => setCheck({ state: "busy", text });
    await (await connectLlm(endpoint)).complete("Reply with the word OK.", {
      maxTokens: TRIAL_TOKENS,
      signal,
      onWait,
    });
    return `Connected: ${endpoint.model} replied.`;
  };
  const changeModel = (value: string): void => {
    running.current?.abort();
    setCheck(undefined);
    app.update(settingsAtom, { model: value });
  };
  return (
    <>
      <Field label="Model" list={listId} value={model} onChange={changeModel} />
      <datalist id={listId}>
        {models.map((name) => (
          <option key={name} value={name} />
        ))}
      </datalist>
      <div className="field-row">
        <Button onClick={() => attempt(list)}>List models</Button>
        <Button onClick={() => attempt(test)}>Test connection</Button>
      </div>
      <output className="check" aria-label="Connection" style={check ? undefined : { position: "absolute" }}>
        {check && ICONS[check.state]}
        {check?.text}
      </output>
    </>
  );
}

interface CapProps {
  label: string;
  setting: "maxRequests" | "maxTokens" | "replyTokens";
  usual?: number;
}

/** What is half typed stays on screen, and the last whole number stays in force. */
function CapField({ label, setting, usual }: CapProps): ReactNode {
  const app = useApp();
  const value = useValue(settingsAtom, (settings) => settings[setting]);
  const [typed, setTyped] = useState<string>();
  const change = (text: string): void => {
    setTyped(text);
    if (Number.isSafeInteger(Number(text)) && Number(text) > 0)
      app.update(settingsAtom, { [setting]: Number(text) });
    else if (!text && usual) app.update(settingsAtom, { [setting]: undefined });
  };
  return (
    <Field
      label={label}
      type="number"
      min={1}
      placeholder={usual?.toString()}
      value={typed ?? value ?? ""}
      onChange={change}
      onBlur={() => setTyped(undefined)}
    />
  );
}

export function LlmSettings(): ReactNode {
  const app = useApp();
  const { provider, baseUrl, key, remembersKey, strategy } = useValue(settingsAtom);
  const host = URL.canParse(baseUrl) ? new URL(baseUrl).host : "";
  const strategyId = useId();
  return (
    <>
      <h3>LLM (optional)</h3>
      <p className="aside">
        The built-in solver needs none of this. If you generate with an LLM, your code is sent to{" "}
        {host || "the provider"}: the function, its context, its tests and what they gave.
      </p>
      <div className="field-row">
        <Select
          label="Provider"
          options={PROVIDER_NAMES}
          labelOf={(name) => PROVIDERS[name].title}
          value={provider}
          onChange={(name) => setProvider(app, name)}
        />
        <Field
          label="Base URL"
          type="url"
          placeholder="https://example.org/v1"
          value={baseUrl}
          onChange={(baseUrl) => setBaseUrl(app, baseUrl)}
        />
      </div>
      <Field
        label="API key"
        type="password"
        hint={`Sent only to ${host || "the server above"}.${remembersKey ? "" : " Kept in memory until you close the page."}`}
        value={key}
        onChange={(value) => app.update(settingsAtom, { key: value })}
      />
      <Check isOn={remembersKey} onChange={(isOn) => app.update(settingsAtom, { remembersKey: isOn })}>
        Remember the key in this browser
      </Check>
      {remembersKey && (
        <Warning>
          Any other page on {location.origin} can then read it, and so can anyone who uses this browser.
        </Warning>
      )}
      <ModelChoice key={`${provider} ${baseUrl} ${key}`} />
      <div className="field">
        <label htmlFor={strategyId}>Strategy</label>
        <StrategySelect id={strategyId} />
        <small>{RECIPES[strategy].hint}.</small>
      </div>
      <div className="field-row">
        <CapField label="Requests a run" setting="maxRequests" />
        <CapField label="Tokens a run" setting="maxTokens" />
        <CapField label="Tokens a reply" setting="replyTokens" usual={usualReplyTokens(provider)} />
      </div>
      <p className="aside">Generating, or an experiment, stops at these caps and keeps what it has.</p>
    </>
  );
}
