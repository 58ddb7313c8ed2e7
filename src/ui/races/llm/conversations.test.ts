import { atom } from "jotai/vanilla";
import { expect, test } from "vitest";
import { app, firstVisit, setUpPage } from "../../../../test/page";
import { scripted } from "../../../../test/scenarios";
import { LlmError } from "../../../llm/llm";
import { askUntilAdmitted } from "../../../llm/repair-loop";
import { draftNet } from "../../../races/llm/draft/draft";
import { newWorkspace } from "../../../workspace/schema";
import { updateRaces } from "../state/setup";
import { conversationIn, followConversation } from "./conversations";
import { draftAtom } from "./DraftPane";

setUpPage();

test("a request that fails leaves the earlier replies, and a new reply replaces them", async () => {
  const slot = { conversationsAtom: atom([]), subject: "net prompt", inputs: "code" };
  const admit = async ({ text }) => ({
    attempt: text,
    changes: [],
    code: text,
    verdict: "",
    repair: undefined,
  });
  const ask = async (reply: string | Error) => {
    await followConversation(app, slot, [], new AbortController().signal, (asking) =>
      askUntilAdmitted({ ...asking, llm: scripted([reply]) }, "prompt", admit),
    );
    return app.get(slot.conversationsAtom).flatMap(({ value }) => value.exchanges.map(({ reply }) => reply));
  };
  expect(await ask("first")).toEqual(["first"]);
  expect(await ask(new LlmError("The provider is down."))).toEqual(["first"]);
  expect(await ask("second")).toEqual(["second"]);
});

test.each([
  ["a method", "class Lock:\n  def take(self): return 1", "Write the net of Lock"],
  ["the name", "class Mutex:\n  def take(self): pass", "Write the net of Mutex"],
  ["so much that no class is left", "clas", "Write the net of Lock"],
])("a draft's replies stay, as stale, after an edit to %s", async (_, edited, prompt) => {
  const original = "class Lock:\n  def take(self): pass";
  const write = (text: string) => updateRaces(app, { files: [{ path: "my_api.py", text }] });
  const shown = () => {
    const { slot } = app.get(draftAtom);
    return conversationIn(app.get(slot.conversationsAtom), slot);
  };
  const nets = { documents: [{ text: "transition take" }], open: 0 };
  firstVisit({ ...newWorkspace([{ path: "a.py", text: "" }], "a.py"), nets });
  write(original);
  const { slot, subject } = app.get(draftAtom);
  await followConversation(app, slot, ["No."], new AbortController().signal, (asking) =>
    draftNet(app.sandbox, subject, asking),
  );
  const fresh = shown();
  expect(fresh.attempt.problem).toMatch(/^The reply holds no net/);

  write(edited);
  expect(shown()).toEqual({ isStale: true, exchanges: expect.any(Array) });
  expect(shown().exchanges[0]).toMatchObject({
    reply: "No.",
    tests: [],
    prompt: expect.stringContaining(prompt),
  });
  write(original);
  expect(shown()).toBe(fresh);
});
