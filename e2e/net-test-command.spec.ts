import { readFileSync } from "node:fs";
import { expect, test } from "@playwright/test";
import { inFolder, nativePython, runNative } from "../test/native";
import { pathwise } from "./support/command";
import { startLlm } from "./support/llm";

const read = (name: string) => readFileSync(`fixtures/races/${name}`, "utf8");
const FILES = {
  "account.net": read("account.net"),
  "account.py": read("account.py"),
  "account_adapter.py": read("account_adapter.py"),
  "lonely.net": read("account.net"),
  "other/queue.py": read("account.py").replace(/ +await asyncio.*\n/, ""),
};

test("pathwise races", async () => {
  await inFolder(
    { "my-bank.py": read("bank_racy.py"), "sound.py": read("account_sound.py") },
    async (cwd) => {
      const faulty = await pathwise(cwd, "races my-bank.py --json --budget 1 --out found");
      expect(faulty.status).toBe(1);
      const { failures, net } = JSON.parse(faulty.stdout);
      expect(failures[0].summary).toContain("if the calls come one at a time");
      expect(readFileSync(`${cwd}/found/account.net`, "utf8")).toBe(net);
      if (nativePython)
        expect(runNative(`${cwd}/found`, ["pytest"]).output).toContain("does not allow the run");

      const again = await pathwise(cwd, "net test found/account.net --budget 1");
      expect(again).toMatchObject({ status: 1, stdout: expect.stringContaining("one at a time") });

      expect(await pathwise(cwd, "races sound.py --budget 0.5")).toMatchObject({ status: 0 });
      expect(await pathwise(cwd, "races sound.py --class Bank")).toMatchObject({
        status: 2,
        stderr: expect.stringContaining("no class Bank"),
      });
    },
  );
});

test("pathwise net test", async () => {
  await inFolder(FILES, async (cwd) => {
    const run = (args: string) => pathwise(cwd, `net test ${args}`);

    const faulty = await run("account.net --json --out found");
    expect(faulty.status).toBe(1);
    const { failures, verdicts, runs } = JSON.parse(faulty.stdout);
    expect(verdicts.pass + verdicts.semanticFailure).toBe(runs);
    expect(failures[0].events.length).toBeLessThanOrEqual(4);
    if (nativePython)
      expect(runNative(cwd, ["pytest", `found/${failures[0].test}`]).output).toContain(
        "does not allow the run",
      );

    const mended = await run("account.net --subject other/queue.py --budget 0.5");
    expect(mended).toMatchObject({ status: 0, stdout: expect.stringContaining(" 0 semantic failures") });

    const llm = await startLlm("made-up", ["no", "no"]);
    const asking = `--with llm --base-url ${llm.url} --model scripted --scenarios 1 --repairs 1 --json`;
    const refused = await pathwise(cwd, `net test account.net ${asking}`, {
      PATHWISE_API_KEY: "made-up",
    }).finally(llm.close);
    expect(refused).toMatchObject({ status: 2, stderr: expect.stringContaining("No test was admitted") });
    expect(JSON.parse(refused.stdout).llm.admitted).toEqual({ beforeRepair: 0, afterRepair: 0, total: 1 });

    for (const [args, message] of [
      ["lonely.net", "There is no adapter lonely_adapter.py"],
      ["asyncio-locks", "neither a file nor a built-in net"],
      ["account.py", "account.py is code, and not a net"],
      ["account.net --out account.py", "--out takes a folder"],
      ["channel --variant odd", "has the variants early-end"],
    ])
      expect(await run(args)).toMatchObject({ status: 2, stderr: expect.stringContaining(message) });

    expect(await pathwise(cwd, "net test tokio-mpsc", { PATH: cwd, PATHWISE_CACHE: cwd })).toMatchObject({
      status: 2,
      stderr: expect.stringContaining("needs cargo"),
    });
  });
});
