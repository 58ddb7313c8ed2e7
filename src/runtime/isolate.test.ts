import { expect, test } from "vitest";
import { runOn } from "../../test/core";

const outcomeOf = async (body: string): Promise<string | undefined> =>
  (await runOn("", `import os\ndef test_it():\n${body.replace(/^/gm, "    ")}\n`)).tests[0]?.outcome;

test("a read-only folder does not reach the next run", async () => {
  const each = "for folder in ('locked', '/locked', '/tmp/locked', os.path.expanduser('~/locked')):\n    ";
  const locking = `${each}os.mkdir(folder); open(f'{folder}/a', 'w').close(); os.chmod(folder, 0o500)`;
  expect(await outcomeOf(locking)).toBe("passed");
  expect(await outcomeOf(`${each}assert not os.path.exists(folder)`)).toBe("passed");
});

test("a standard descriptor that was closed or redirected is back in the next run", async () => {
  expect(await outcomeOf("os.dup2(os.open('out', os.O_CREAT | os.O_WRONLY), 1)\nopen(0).close()")).toBe(
    "passed",
  );
  expect(await outcomeOf("assert os.read(0, 1) == b''\nassert os.write(1, b'a') == 1")).toBe("passed");
});
