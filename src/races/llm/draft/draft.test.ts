import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { fixture, parse, sandbox } from "../../../../test/core";
import { scripted } from "../../../../test/scenarios";
import type { Exchange } from "../../../llm/exchange";
import { fenced } from "../../../llm/repair-loop";
import { classesOf, draftNet, draftSubject } from "./draft";
import { readDraft } from "./read";

const [NET, ADAPTER, CLASS] = [".net", "_adapter.py", ".py"].map((end) => fixture(`races/account${end}`));
const reply = (net: string, adapter: string) =>
  `The net:\n${fenced("", net)}\nAnd:\n${fenced("python", adapter)}`;

async function drafted(replies: string[], file = { path: "account.py", text: CLASS }) {
  const exchanges: Exchange[] = [];
  const draft = await draftNet(sandbox, draftSubject([file], file, classesOf(parse, file.text)[0]), {
    llm: scripted(replies),
    repairs: replies.length - 1,
    onExchange: (exchange, attempt) => attempt && exchanges.push(exchange),
  });
  return { draft, exchanges };
}

test("the prompt's own example is admitted, and its class passes", async () => {
  const [net, adapter, text] = [".net", "_adapter.py", ".py"].map((end) =>
    readFileSync(new URL(`example${end}`, import.meta.url), "utf8"),
  );
  const { draft } = await drafted([reply(net, adapter)], { path: "turnstile.py", text });
  expect(draft).toEqual({ net, adapter, trial: expect.stringContaining("found no failure") });
});

test("a draft that shows a fault of the class is admitted, and not sent back", async () => {
  const { draft, exchanges } = await drafted([reply(NET, ADAPTER), "unused"]);
  expect(draft?.trial).toContain("the class has a fault or the net is wrong");
  expect(exchanges).toHaveLength(1);
});

test.each([
  ["No.", /holds no net/],
  [fenced("net", NET), /holds no class Adapter/],
  [reply(NET.replace("n + amount", "n + amout"), ADAPTER), /The net has a mistake. Line \d+.*amout/],
  [reply(NET.replace("api call deposit", "api deposit"), ADAPTER), /api line cannot be read/],
  [
    reply("place p\ntransition deposit\n  input p", ADAPTER.replace(", amount)", ")")),
    /No call .* is enabled/,
  ],
  [reply(NET, ADAPTER.replace("subject.Account()", "object()")), /make a subject.Account/],
  [reply(NET, ADAPTER.replace("def deposit", "def pay")), /needs a method deposit/],
  [reply(NET, ADAPTER.replace("Adapter:", "Adapter")), /cannot be loaded/],
  [reply(NET, ADAPTER.replace(".deposit(", ".pay(")), /went wrong: deposit raised AttributeError/],
])("refusal %# goes back", async (first, complaint) => {
  const { draft, exchanges } = await drafted([first, ""]);
  expect(exchanges[1].prompt.split("## Refused attempt")[1]).toMatch(complaint);
  expect(draft).toBeUndefined();
});

test("a repair may hold only the part that it mends", async () => {
  const { draft } = await drafted([
    reply(NET, ADAPTER.replace("def deposit", "def pay")),
    fenced("", ADAPTER),
  ]);
  expect(draft).toMatchObject({ net: NET, adapter: ADAPTER });
});

test.each([
  ["one block", fenced("text", `${NET}\n${ADAPTER}`)],
  ["no block", `Here are both.\n\n${ADAPTER}\n${NET}`],
  ["blocks after a repeat of the class", `${fenced("python", CLASS)}\n${reply(NET, ADAPTER)}`],
])("the net and the adapter are found in %s", (_, text) => {
  expect(readDraft({ text, isCut: false }, [])).toEqual({ net: NET, adapter: ADAPTER });
});
