// The tasks behind `npm start`, `npm test` and the rest. Each first installs what it lacks.

import { spawnSync } from "node:child_process";
import { existsSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import {
  CACHE,
  findNativePython,
  findPython,
  NO_NATIVE_PYTHON,
  ROOT,
  run,
  runPackage,
  whenStale,
} from "./steps.js";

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
  // No package needs its install script, and tree-sitter-python's would want a C compiler.
  if (!hasPackages()) run("npm", ["ci", "--ignore-scripts", "--include=dev", "--no-audit", "--no-fund"]);
  runPackage("tsx", ["scripts/build-runtime.ts"]);
}

/** @returns {Promise<void>} */
async function build() {
  setUp();
  writeFileSync(join(CACHE, "site"), process.env.PATHWISE_SITE ?? "");
  const sources = ["src", "public", "index.html", "LICENSE", "licenses", "docs/screenshot.png"];
  const inputs = [...sources, "vite.config.ts", "scripts/vite", "package-lock.json", ".cache/site"];
  await whenStale({ name: "the page", inputs, output: "dist/index.html" }, () =>
    runPackage("vite", ["build", "--logLevel=warn"]),
  );
  await whenStale({ name: "the command", inputs, output: "dist-cli/main.js" }, () =>
    runPackage("vite", ["build", "--mode=cli", "--logLevel=warn"]),
  );
}

/**
 * Runs Ruff or mypy, installed apart from the user's own packages.
 * @param {string[]} args
 * @returns {Promise<void>}
 */
async function runPythonTool(args) {
  await whenStale(
    { name: "Ruff and mypy", inputs: ["src/python/tools.txt"], output: ".cache/python-tools" },
    () => {
      rmSync(PYTHON_TOOLS, { recursive: true, force: true });
      const options = [
        "--quiet",
        "--disable-pip-version-check",
        "--no-warn-conflicts",
        "--target",
        PYTHON_TOOLS,
      ];
      run(findPython(), ["-m", "pip", "install", ...options, "-r", "src/python/tools.txt"], {
        PIP_ROOT_USER_ACTION: "ignore",
      });
    },
  );
  run(findPython(), ["-m", ...args], { PYTHONPATH: PYTHON_TOOLS });
}

/**
 * @param {string[]} args
 * @returns {void}
 */
function runRustfmt(args) {
  if (spawnSync("rustfmt", ["--version"]).status !== 0) {
    console.error("There is no rustfmt on PATH, so the Rust files are skipped.");
    return;
  }
  const files = ["src", "fixtures"].flatMap((folder) =>
    readdirSync(join(ROOT, folder), { recursive: true, encoding: "utf8" })
      .filter((path) => path.endsWith(".rs"))
      .map((path) => join(folder, path)),
  );
  run("rustfmt", [
    "--edition=2021",
    "--config-path=src/races/backends/tokio/harness/rustfmt.toml",
    ...args,
    ...files,
  ]);
}

/** @returns {Promise<void>} */
async function lint() {
  setUp();
  runPackage("@biomejs/biome", ["ci", "--error-on-warnings"]);
  await runPythonTool(["ruff", "check"]);
  await runPythonTool(["ruff", "format", "--check"]);
  runRustfmt(["--check"]);
  runPackage("typescript", ["--project", "."]);
  await runPythonTool(["mypy"]);
}

/**
 * The Python package's unit tests. Their conftest.py gives the package a scratch root and home.
 * @param {string[]} args
 * @returns {void}
 */
function testPython(args) {
  const python = findNativePython();
  if (python) run(python, ["-m", "pytest", "--quiet", "--disable-plugin-autoload", ...args]);
  else console.error(NO_NATIVE_PYTHON);
}

/** @type {Record<string, () => void | Promise<void>>} */
const TASKS = {
  setup: setUp,
  build,
  lint,
  testPython() {
    setUp();
    testPython(extraArguments);
  },
  async format() {
    setUp();
    await runPythonTool(["ruff", "check", "--fix-only", "--quiet"]);
    await runPythonTool(["ruff", "format", "--quiet"]);
    runRustfmt([]);
    runPackage("@biomejs/biome", ["check", "--write"]);
  },
  dev() {
    setUp();
    runPackage("vite", extraArguments);
  },
  async start() {
    await build();
    run(process.execPath, ["bin/pathwise.js", ...extraArguments]);
  },
  async test() {
    await lint();
    await build();
    testPython([]);
    runPackage("vitest", ["run"]);
    runPackage("tsx", ["e2e/support/install-browser.ts"]);
    runPackage("@playwright/test", ["test"]);
  },
};

const [major = 0, minor = 0] = process.versions.node.split(".").map(Number);
if (major < 20 || (major === 20 && minor < 19)) {
  console.error(`Pathwise needs Node 20.19 or later, and this is ${process.version}.`);
  process.exit(1);
}
await TASKS[process.argv[2] ?? ""]?.();
