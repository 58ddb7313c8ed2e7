import { execFileSync } from "node:child_process";
import { existsSync, readdirSync, readFileSync, statSync } from "node:fs";
import { join, sep } from "node:path";
import { CACHE } from "../../scripts/steps.js";
import { analyse } from "../../src/paths/analysis";
import type { ParsePython } from "../../src/paths/syntax/parser";
import type { ProjectFile } from "../../src/project/project";
import standardLibrary from "../../src/project/standard-library.json" with { type: "json" };

/** The projects of SymPrompt's benchmark that are pure Python, by the name that each is imported under. */
export const PACKAGES = {
  flutils: "flutils==0.7",
  string_utils: "python-string-utils==1.0.0",
  docstring_parser: "docstring-parser==0.7.3",
  pymonet: "pymonet==0.12.0",
  typesystem: "typesystem==0.2.4",
};

/** Projects that need nothing beyond the shelf, by the library that they are built on. */
const USERS_OF_LIBRARIES: Record<string, Record<string, string>> = {
  numpy: { emcee: "emcee==3.1.6", quantities: "quantities==0.17.0", cma: "cma==4.6.0" },
  pydantic: {
    pydantic_avro: "pydantic-avro==0.13.0",
    flask_pydantic: "flask-pydantic==0.14.0",
    sparkdantic: "sparkdantic==2.9.0",
  },
  requests: {
    requests_file: "requests-file==3.0.1",
    mailchimp3: "mailchimp3==3.0.21",
    requests_futures: "requests-futures==1.1.0",
  },
  click: {
    click_command_tree: "click-command-tree==1.2.0",
    auto_click_auto: "auto-click-auto==0.1.6",
    click_loglevel: "click-loglevel==0.7.0",
  },
  flask: {
    flask_menu: "flask-menu==2.0.1",
    flask_uploads: "flask-reuploaded==1.6.0",
    flask_sitemap: "flask-sitemap==0.4.0",
  },
};
const THEIR_DEPENDENCIES = [
  "werkzeug",
  "jinja2",
  "markupsafe",
  "itsdangerous",
  "blinker",
  "urllib3",
  "pydantic_core",
  "typing_extensions",
];
const FUNCTIONS_OF_A_PROJECT = 4;

/** One file, and the functions of it that a generator is asked to test. */
export interface Subject {
  group: string;
  files: ProjectFile[];
  source: string;
  functions: { name: string; line: number }[];
  /** TestEval's target paths, as the lines of headers whose bodies are entered in turn. */
  targets: number[][];
  /** It gets the shelf's packages, where any other gets stand-ins. */
  usesLibraries?: boolean;
}

export function testEvalSubjects(parse: ParsePython, folder: string): Subject[] {
  const rows = readFileSync(join(folder, "programs.jsonl"), "utf8").trim().split("\n");
  return rows.map((row) => {
    const { task, function: name, source: text, targets } = JSON.parse(row);
    const source = `task_${task}.py`;
    const line = parse(text).functions.find((each) => each.name === name)?.line ?? 0;
    return {
      group: "TestEval",
      files: [{ path: source, text }],
      source,
      functions: [{ name, line }],
      targets,
    };
  });
}

/** All of a PyPI project's files, since it may read its own data and its own version. */
export function filesOf(python: string, pin: string): ProjectFile[] {
  const folder = join(CACHE, "bench-packages", pin);
  const options = ["--quiet", "--no-deps", "--no-compile", "--target", folder];
  if (!existsSync(folder)) execFileSync(python, ["-m", "pip", "install", ...options, pin]);
  return readdirSync(folder, { recursive: true, encoding: "utf8" })
    .map((name) => name.split(sep).join("/"))
    .filter((path) => statSync(join(folder, path)).isFile())
    .sort()
    .map((path) => ({ path, text: readFileSync(join(folder, path), "utf8") }));
}

export function atEvenSteps<T>(all: T[], count: number): T[] {
  const places = Array.from({ length: count }, (_, index) =>
    Math.floor(((index + 0.5) * all.length) / count),
  );
  return all.filter((_, index) => places.includes(index));
}

/** Each module of the packages that has functions with two or more decisions. */
function modulesOf(parse: ParsePython, python: string, packages: Record<string, string>): Subject[] {
  return Object.entries(packages).flatMap(([group, pin]) => {
    const files = filesOf(python, pin).filter(
      ({ path }) => path.startsWith(group) || path.endsWith("/METADATA"),
    );
    const sources = files.filter(({ path }) => path.endsWith(".py"));
    return sources.flatMap(({ path, text }) => {
      const module = parse(text);
      const functions = module.functions
        .filter(
          (focal) =>
            analyse(module, focal, { criterion: "minimal" }).graph.outgoing.filter(({ length }) => length > 1)
              .length >= 2,
        )
        .map(({ name, line }) => ({ name, line }));
      const isWanted = functions.length > 0 && !/(^|\/)tests?[/_]/.test(path);
      return isWanted ? [{ group, files, source: path, functions, targets: [] }] : [];
    });
  });
}

export function packageSubjects(parse: ParsePython, python: string): Subject[] {
  return modulesOf(parse, python, PACKAGES);
}

/** Whether a file imports a package that would not be there when its tests are scored. */
function needsMore(text: string, own: string): boolean {
  const known = [
    own,
    "__future__",
    ...standardLibrary.split(" "),
    ...Object.keys(USERS_OF_LIBRARIES),
    ...THEIR_DEPENDENCIES,
  ];
  return [...text.matchAll(/^(?:from|import) (\w+)/gm)].some(([, name = ""]) => !known.includes(name));
}

/** Of each project, functions at even steps through those of its files that import the library. */
export function librarySubjects(parse: ParsePython, python: string): Subject[] {
  return Object.entries(USERS_OF_LIBRARIES).flatMap(([library, packages]) =>
    Object.entries(packages).flatMap(([group, pin]) => {
      const importsIt = new RegExp(`^(from|import) ${library}\\b`, "m");
      const modules = modulesOf(parse, python, { [group]: pin }).filter(({ files, source }) =>
        files.some(({ path, text }) => path === source && importsIt.test(text) && !needsMore(text, group)),
      );
      const all = modules.flatMap(({ functions }) => functions);
      const chosen = atEvenSteps(all, FUNCTIONS_OF_A_PROJECT);
      return modules
        .map((each) => ({
          ...each,
          usesLibraries: true,
          functions: each.functions.filter((one) => chosen.includes(one)),
        }))
        .filter(({ functions }) => functions.length > 0);
    }),
  );
}
