import { spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { expect } from "@playwright/test";
import { fromFragment } from "../src/workspace/links/link";
import { inFolder, runNative } from "../test/native";
import { test } from "./support/app";
import { COMMAND, pathwise } from "./support/command";
import { startLlm } from "./support/llm";
import { FEES, FEES_FILES, FEES_TESTS } from "./support/samples";

test("pathwise FILE serves the page with the file open", async ({ app, page }) => {
  await inFolder(FEES_FILES, async (cwd) => {
    const server = spawn(process.execPath, [COMMAND, "fees.py", "--port", "0", "--no-open"], { cwd });
    try {
      const [url] = await once(createInterface(server.stdout), "line");
      expect(url).toMatch(/^http:\/\/127\.0\.0\.1:\d+\/#v1\./);
      await page.goto(url);
      await expect(app.focal).toHaveValue("late_fee");
      const second = await pathwise(cwd, `--no-open --port ${new URL(url).port}`);
      expect([second.status, second.stderr]).toEqual([2, expect.stringContaining("EADDRINUSE")]);
    } finally {
      server.kill();
    }
  });
});

test("paths prints each function's graph and paths, and nothing that needs a run", async () => {
  const { status, stdout } = await inFolder(FEES_FILES, (folder) => pathwise(folder, "paths fees.py --json"));
  const [fee, unrelated] = JSON.parse(stdout).functions;
  expect(status).toBe(0);
  expect(unrelated.name).toBe("unrelated");
  expect(fee).toMatchObject({
    name: "late_fee",
    complexity: 3,
    pathCount: "3",
    graph: { entry: "n0" },
    paths: [
      { id: 1, conditions: ["days <= 0"] },
      { id: 2, conditions: ["not (days <= 0)", "member"] },
      { id: 3, conditions: ["not (days <= 0)", "not (member)"] },
    ],
  });
  const along = fee.paths[1].nodes.map((id: string) =>
    fee.graph.nodes.find((node: { id: string }) => node.id === id),
  );
  expect(along).toMatchObject([
    { lines: [] },
    { lines: [2] },
    { lines: [4] },
    { lines: [5], exit: "return" },
  ]);
  expect(fee.graph.edges).toContainEqual(expect.objectContaining({ from: along[2].id, to: along[3].id }));
  expect([fee.tests, fee.coverage, fee.paths[0].status]).toEqual([undefined, undefined, undefined]);
});

test("run reports each test's paths, and exits 1 when one fails", async () => {
  const files = {
    "fees.py": FEES,
    "checks/test_fees.py": `${FEES_TESTS}\n\ndef test_wrong():\n    assert 1 == 2\n`,
  };
  const { status, stdout } = await inFolder(files, (folder) =>
    pathwise(folder, "run fees.py checks/test_fees.py --function late_fee --json"),
  );
  expect(status).toBe(1);
  expect(JSON.parse(stdout).functions).toMatchObject([
    {
      paths: [{ status: "followed" }, { status: "followed" }, { status: "missed" }],
      tests: [
        { name: "test_on_time", outcome: "passed", callsFocal: true, followed: [1] },
        { name: "test_member", outcome: "passed", callsFocal: true, followed: [2] },
        { name: "test_wrong", outcome: "failed", callsFocal: false, followed: [] },
      ],
      coverage: { lines: { covered: 4, total: 5 }, branches: { covered: 3, total: 4 } },
    },
  ]);
});

test("generate imports a package's module by its dotted name, with its neighbours and their data", async () => {
  const files = {
    "src/limits.py":
      "import pathlib\n\nMOST = int(pathlib.Path(__file__).with_name('most.txt').read_text())\n",
    "src/most.txt": "500",
    "src/shop/__init__.py": "",
    "src/shop/rates.py": "VAT = 20\n",
    "src/shop/prices.py": `from limits import MOST

from .rates import VAT


class Till:
    def gross(self, net: int) -> int:
        if net > MOST:
            raise ValueError("too dear")
        return net + VAT
`,
  };
  await inFolder(files, async (folder) => {
    const { status, stdout } = await pathwise(
      folder,
      "generate src/shop/prices.py --function Till.gross --paths-only --out src/test_prices.py --json",
    );
    expect(status).toBe(0);
    expect(JSON.parse(stdout).functions).toMatchObject([
      { name: "Till.gross", coverage: { branches: { covered: 2, total: 2 } } },
    ]);
    expect(readFileSync(join(folder, "src/test_prices.py"), "utf8")).toContain(
      "from shop.prices import Till",
    );
    expect(runNative(join(folder, "src"), ["pytest", "-q"]).output).toContain("2 passed");
    expect((await pathwise(folder, "run src/shop/prices.py src/test_prices.py")).status).toBe(0);
  });
});

const FIRST_PATH = "def test_it():\n    assert late_fee(0, True) == 0";

for (const [what, replies, expected, requests, passing] of [
  ["exits 0 despite missed paths", ["I cannot.", "", "", FIRST_PATH, FIRST_PATH], 0, 6, 2],
  ["exits 2 after four useless replies, with the test kept", ["I cannot."], 2, 5, 1],
] as const)
  test(`generate asks an LLM with the key in PATHWISE_API_KEY, and ${what}`, async () => {
    const llm = await startLlm("made-up", [FIRST_PATH, ...replies]);
    const args = `generate late-fees.py --function late_fee --with llm --base-url ${llm.url} --model scripted --json`;
    const { status, stdout, stderr } = await inFolder({ "late-fees.py": FEES }, (folder) =>
      pathwise(folder, args, { PATHWISE_API_KEY: "made-up" }),
    ).finally(llm.close);
    expect(status).toBe(expected);
    expect(stderr).toContain(expected ? "4 useless replies in a row" : "The reply for path 2 held no test");
    const { functions, llm: record } = JSON.parse(stdout);
    expect(functions[0].paths).toMatchObject([
      { status: "followed" },
      { status: "missed" },
      { status: "missed" },
    ]);
    expect(functions[0].tests).toMatchObject(Array(passing).fill({ outcome: "passed" }));
    expect(record).toMatchObject({ strategy: "repair", usage: { requests } });
  });

test("generate speaks to the provider that it is given, and a fault keeps the tests made so far", async () => {
  const noCredit = { status: 400, body: { error: { message: "Your credit balance is too low." } } };
  const llm = await startLlm("made-up", ["assert late_fee(0, True) == 0", noCredit], "anthropic");
  const args = `generate fees.py --with llm --provider anthropic --base-url ${llm.url} --model scripted --strategy constraints`;
  const { status, stdout, stderr } = await inFolder({ "fees.py": FEES }, (folder) =>
    pathwise(folder, args, { PATHWISE_API_KEY: "made-up" }),
  ).finally(llm.close);
  expect([status, stderr]).toEqual([2, expect.stringMatching(/1 request, 150 tokens[\s\S]*no credit left/)]);
  expect(stdout).toContain("def test_late_fee_path_1");
});

test("link holds the file, its tests and what they import, and nothing else", async () => {
  await inFolder(
    {
      "fees.py": `import rates\n${FEES}`,
      "rates.py": "open('private.json')",
      "private.json": "{}",
      "private.py": "",
      "checks.py": FEES_TESTS,
    },
    async (folder) => {
      const bare = await pathwise(folder, "link fees.py --function unrelated --tests checks.py");
      expect(bare.stdout).toMatch(/^#v1\.\S+\n$/);
      const workspace = fromFragment(bare.stdout);
      expect(workspace.function).toBe("unrelated");
      expect(workspace.files.map(({ path }) => path).sort()).toEqual(["fees.py", "rates.py", "test_fees.py"]);
      expect(bare.stderr).toMatch(/holds:\n {2}fees.py\n {2}rates.py\n {2}test_fees.py\n.*private.json/);
      const whole = await pathwise(folder, "link fees.py --site https://pathwise.example/app/");
      expect(whole.stdout).toMatch(/^https:\/\/pathwise\.example\/app\/#v1\./);
    },
  );
});

const BAD_FILES = {
  ...FEES_FILES,
  "broken.py": FEES.replace("if member:", "if member"),
  "empty.py": "RATE = 2\n",
  "binary.py": new Uint8Array([0x7f, 0x45, 0, 0, 1, 0]),
  "needy.py": `import tariffs\n${FEES}`,
};

const BAD_INPUT: [string, RegExp][] = [
  ["paths absent.py", /absent\.py.*no such file/],
  ["paths broken.py --json", /broken\.py, line 4/],
  ["paths empty.py", /no function/],
  ["paths binary.py", /not a text file/],
  ["paths fees.py --function late", /no function late.*late_fee/],
  ["paths fees.py --criterion best", /minimal/],
  ["path fees.py", /no command path.*paths/],
  ["run fees.py", /tests/],
  ["generate needy.py", /'tariffs' is missing/],
  ["generate fees.py --budget soon", /number of seconds/],
  ["generate fees.py --with llm", /--base-url/],
  ["generate fees.py --out fees.py", /file under test/],
  ["link fees.py --site nowhere", /--site/],
];

test("bad input exits 2, with its cause and no stack trace", async () => {
  await inFolder(BAD_FILES, async (folder) => {
    for (const [args, cause] of BAD_INPUT) {
      const finished = await pathwise(folder, args);
      expect.soft(finished, args).toEqual({ status: 2, stdout: "", stderr: expect.stringMatching(cause) });
      expect.soft(finished.stderr, args).not.toMatch(/^\s+at |Traceback/m);
    }
  });
});
