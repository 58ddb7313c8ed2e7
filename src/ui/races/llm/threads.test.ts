import { atom } from "jotai/vanilla";
import { expect, test } from "vitest";
import { app, setUpPage } from "../../../../test/page";
import { scripted } from "../../../../test/scenarios";
import { LlmError } from "../../../llm/llm";
import { askUntilAdmitted } from "../../../llm/repair-loop";
import { followThread } from "./threads";

setUpPage();

test("a request that fails leaves the earlier replies, and a new reply replaces them", async () => {
  const slot = { threadsAtom: atom([]), subject: "net prompt", inputs: "code" };
  const admit = async ({ text }) => ({
    attempt: text,
    changes: [],
    code: text,
    verdict: "",
    repair: undefined,
  });
  const ask = async (reply: string | Error) => {
    await followThread(app, slot, [], new AbortController().signal, (asking) =>
      askUntilAdmitted({ ...asking, llm: scripted([reply]) }, "prompt", admit),
    );
    return app.get(slot.threadsAtom).flatMap(({ value }) => value.exchanges.map(({ reply }) => reply));
  };
  expect(await ask("first")).toEqual(["first"]);
  expect(await ask(new LlmError("The provider is down."))).toEqual(["first"]);
  expect(await ask("second")).toEqual(["second"]);
});
