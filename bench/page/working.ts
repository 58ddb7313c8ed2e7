import { inFolder, nativePython, runNative } from "../../test/native";
import { type Figure, inTurn, median, sideBySide } from "./figures";
import { FOCAL, feesWithTests, linkTo, longFile, TYPED_AFTER } from "./inputs";
import { type Visit, visiting } from "./stage";

const KEYS = 30;
/** As a quick typist leaves between keys. */
const PAUSE_MS = 150;

/** A first run may start a spare runtime, and that is no part of a warm run. */
export async function warmUp({ page, watch }: Visit): Promise<void> {
  await watch("press", "Run tests");
  await page.waitForTimeout(5000);
}

export async function expectPassed({ page }: Visit, count: number): Promise<void> {
  await page.getByText(`${count} passed`, { exact: true }).waitFor({ timeout: 5000 });
}

export function warmRun(rounds: number): Promise<Figure[]> {
  if (!nativePython)
    throw new Error("Name a CPython 3.14 with pytest and coverage in PATHWISE_NATIVE_PYTHON.");
  const files = feesWithTests(10);
  return inFolder(files, (folder) =>
    visiting(linkTo(files), async (visit) => {
      const native = async (): Promise<number> => {
        const start = performance.now();
        const { output } = runNative(folder, ["coverage", "run", "-m", "pytest"], {
          PYTHONDONTWRITEBYTECODE: "",
        });
        if (!output.includes("10 passed")) throw new Error(output);
        return performance.now() - start;
      };
      await warmUp(visit);
      await native();
      const times = await sideBySide(3 * rounds, () => visit.watch("press", "Run tests"), native);
      await expectPassed(visit, 10);
      return [
        { what: "A warm run of ten tests, against native coverage.py", ...times, unit: "ms", atMost: 1 },
      ];
    }),
  );
}

/** The same ten tests in two pages, one of whose sources imports and uses numpy. */
export function runWithNumpy(rounds: number): Promise<Figure[]> {
  const files = feesWithTests(10);
  const [[path, text] = ["", ""]] = Object.entries(files);
  const withNumpy = { ...files, [path]: `import numpy as np\n\nRATES = np.linspace(0, 1, 5)\n${text}` };
  return visiting(linkTo(withNumpy), (ours) =>
    visiting(linkTo(files), async (plain) => {
      await ours.page.getByRole("button", { name: "Install", exact: true }).click();
      await ours.page.getByText(/^Installed numpy/).waitFor();
      for (const visit of [ours, plain]) await warmUp(visit);
      const run = (visit: Visit) => (): Promise<number> => visit.watch("press", "Run tests");
      const times = await sideBySide(3 * rounds, run(ours), run(plain));
      await expectPassed(ours, 10);
      return [{ what: "A warm run with numpy, against one without", ...times, unit: "ms", atMost: 1.5 }];
    }),
  );
}

/** The median time of a key in the focal function of a `longFile`. Each changes a node's text. */
export async function timeTyping({ page, watch }: Visit): Promise<number> {
  await watch("boot", 1);
  await page.locator(".view-line", { hasText: `def ${FOCAL}(` }).click();
  await page.keyboard.press("ControlOrMeta+f");
  await page.keyboard.type(`${TYPED_AFTER}`);
  await page.keyboard.press("Escape");
  await page.keyboard.press("End");
  let line = TYPED_AFTER;
  const times = await inTurn(KEYS, async (round) => {
    const key = round % 10 < 5 ? "7" : "Backspace";
    line = key === "Backspace" ? line.slice(0, -1) : line + key;
    await page.waitForTimeout(PAUSE_MS);
    const time = watch("keystroke", line);
    await page.evaluate("0");
    await page.keyboard.press(key);
    return time;
  });
  return median(times);
}

export async function keystroke(): Promise<Figure[]> {
  const text = longFile(2000);
  const ours = await visiting(linkTo({ "orders.py": text }, FOCAL), timeTyping);
  const bare = await visiting("bare", (visit) => visit.bare("parseAndLayOut", text, FOCAL, KEYS));
  const against = (layout: "dagre" | "ours"): number => median(bare.parse) + median(bare[layout]);
  return [
    {
      what: "Key to graph, against a parse and dagre",
      ours,
      baseline: against("dagre"),
      unit: "ms",
      atMost: 2,
    },
    {
      what: "Key to graph, against a parse and our layout",
      ours,
      baseline: against("ours"),
      unit: "ms",
      atMost: 2,
    },
  ];
}
