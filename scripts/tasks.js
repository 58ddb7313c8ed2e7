// The tasks behind `npm start`, `npm test` and the rest. Each first installs what it lacks.

import { spawnSync } from "node:child_process";
import { existsSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { nativeLibraries } from "./native-libraries.js";
import { CACHE, packageStep, ROOT, run, runPackage, runTogether, whenStale } from "./steps.js";
import { checkNode, findNativePython, findPython, NO_NATIVE_PYTHON, TO_LINT } from "./versions.js";

/** @typedef {import("./steps.js").Step} Step */

const PYTHON_TOOLS = join(CACHE, "python-tools");
const extraArguments = process.argv.slice(3);

/** @returns {boolean} whether every package that we name is there, in its pinned version */
function hasPackages() {
  /** @param {string} folder */
  const manifest = (folder) => JSON.parse(readFileSync(join(ROOT, folder, "package.json"), "utf8"));
  return Object.entries(manifest(".").devDependencies).every(
    ([name, version]) =>
      existsSync(join(ROOT, "node_modules", name)) && manifest(`node_modules/${name}`).version === version,
  );
}

/** @returns {void} */
function setUp() {
  if (!hasPackages()) {
    // A missing Python is reported now, and not after the long install.
    findPython();
    // No package needs its install script, and tree-sitter-python's would want a C compiler.
    run("npm", ["ci", "--ignore-scripts", "--include=dev", "--no-audit", "--no-fund"]);
  }
  runPackage("tsx", ["scripts/build-runtime.ts"]);
}

/** @returns {Promise<void>} */
async function build() {
  setUp();
  writeFileSync(join(CACHE, "site"), process.env.PATHWISE_SITE ?? "");
  const sources = ["src", "public", "index.html", "LICENSE", "licenses", "docs"];
  const inputs = [
    ...sources,
    "grammars",
    "vite.config.ts",
    "scripts/vite",
    "package-lock.json",
    ".cache/site",
  ];
  await whenStale({ name: "the page", inputs, output: "dist/index.html" }, () =>
    runPackage("vite", ["build", "--logLevel=warn"]),
  );
  await whenStale({ name: "the command", inputs, output: "dist-cli/main.js" }, () =>
    runPackage("vite", ["build", "--mode=cli", "--logLevel=warn"]),
  );
}

/**
 * Does the set-up, and installs Ruff and mypy apart from the user's own packages.
 * @returns {Promise<(...args: string[]) => Step>} makes a step that runs one of them
 */
async function setUpLinters() {
  const python = findPython(TO_LINT);
  setUp();
  await whenStale(
    { name: "Ruff and mypy", inputs: ["src/python/tools.txt"], output: ".cache/python-tools" },
    () => {
      rmSync(PYTHON_TOOLS, { recursive: true, force: true });
      const quiet = ["--quiet", "--disable-pip-version-check", "--no-warn-conflicts"];
      run(
        python,
        ["-m", "pip", "install", ...quiet, "--target", PYTHON_TOOLS, "-r", "src/python/tools.txt"],
        {
          PIP_ROOT_USER_ACTION: "ignore",
        },
      );
    },
  );
  const env = { PYTHONPATH: PYTHON_TOOLS };
  return (...args) => ({ name: args.join(" "), command: python, args: ["-m", ...args], env });
}

/**
 * @param {string[]} args
 * @returns {Step[]} none without rustfmt
 */
function rustfmtSteps(...args) {
  if (spawnSync("rustfmt", ["--version"]).status !== 0) {
    console.error("There is no rustfmt on PATH, so the Rust files are skipped.");
    return [];
  }
  const files = ["src", "fixtures"].flatMap((folder) =>
    readdirSync(join(ROOT, folder), { recursive: true, encoding: "utf8" })
      .filter((path) => path.endsWith(".rs"))
      .map((path) => join(folder, path)),
  );
  const options = ["--edition=2021", "--config-path=src/races/backends/tokio/harness/rustfmt.toml"];
  return [{ name: "rustfmt", command: "rustfmt", args: [...options, ...args, ...files] }];
}

/** @returns {Promise<Step[]>} */
async function lintSteps() {
  const pythonTool = await setUpLinters();
  return [
    packageStep("@biomejs/biome", ["check", "--error-on-warnings"]),
    packageStep("typescript", ["--incremental", "--tsBuildInfoFile", join(CACHE, "tsc.json")]),
    packageStep("tsx", ["scripts/lint-imports.ts"]),
    pythonTool("ruff", "check"),
    pythonTool("ruff", "format", "--check"),
    pythonTool("mypy"),
    ...rustfmtSteps("--check"),
  ];
}

/**
 * The Python package's unit tests. Their conftest.py gives the package a scratch root and home.
 * @param {string[]} args
 * @returns {Step[]} none without a native Python
 */
function pytestSteps(...args) {
  const command = findNativePython();
  if (command)
    return [
      { name: "pytest", command, args: ["-m", "pytest", "--quiet", "--disable-plugin-autoload", ...args] },
    ];
  console.error(NO_NATIVE_PYTHON);
  return [];
}

/**
 * @param {Step[]} steps
 * @returns {void}
 */
function runInTurn(steps) {
  for (const { command, args, env } of steps) run(command, args, env);
}

/** @type {Record<string, () => void | Promise<void>>} */
const TASKS = {
  setup: setUp,
  build,
  lint: async () => runTogether(await lintSteps()),
  async format() {
    const pythonTool = await setUpLinters();
    runInTurn([
      pythonTool("ruff", "check", "--fix-only", "--quiet"),
      pythonTool("ruff", "format", "--quiet"),
      ...rustfmtSteps(),
      packageStep("@biomejs/biome", ["check", "--write"]),
    ]);
  },
  dev() {
    setUp();
    runPackage("vite", extraArguments);
  },
  async start() {
    await build();
    run(process.execPath, ["bin/pathwise.js", ...extraArguments]);
  },
  testPython() {
    setUp();
    runInTurn(pytestSteps(...extraArguments));
  },
  async testQuick() {
    const lint = await lintSteps();
    await runTogether([packageStep("vitest", ["run", "--mode=quick"]), ...pytestSteps(), ...lint]);
  },
  async test() {
    const [lint, python] = [await lintSteps(), findNativePython()];
    if (python) await nativeLibraries(python);
    await runTogether([...lint, ...pytestSteps()]);
    await build();
    runPackage("vitest", ["run"]);
    runPackage("tsx", ["e2e/support/install-browser.ts"]);
    runPackage("@playwright/test", ["test"]);
  },
};

checkNode();
await TASKS[process.argv[2] ?? ""]?.();
