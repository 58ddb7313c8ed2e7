import { existsSync, readdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, test } from "vitest";

const MANUAL = readdirSync("docs").filter((name) => name.endsWith(".md"));
const PAGES = ["README.md", "CHANGELOG.md", "grammars/README.md", ...MANUAL.map((name) => `docs/${name}`)];

const prose = (page: string) => readFileSync(page, "utf8").replace(/```[\s\S]*?```/g, "");
const all = (page: string, pattern: RegExp) => [...prose(page).matchAll(pattern)].map(([, found]) => found);
const anchorsOf = (page: string) =>
  all(page, /^#+ (.*)/gm).map((heading) =>
    heading
      .toLowerCase()
      .replace(/[^\w -]/g, "")
      .replaceAll(" ", "-"),
  );

test.each(PAGES)("the links of %s lead somewhere", (page) => {
  const broken = all(page, /\]\((?!\w+:)([^)\s]+)\)/g).filter((link) => {
    const [file, anchor] = link.split("#");
    const target = file ? join(dirname(page), file) : page;
    return !existsSync(target) || (anchor && !anchorsOf(target).includes(anchor));
  });
  expect(broken).toEqual([]);
});

test.each(["README.md", "docs/README.md"])("%s lists every page of the manual", (page) => {
  expect(MANUAL.filter((name) => name !== "README.md" && !prose(page).includes(`${name})`))).toEqual([]);
});

test("the files that the docs name are there", () => {
  const known = readdirSync("src", { recursive: true, encoding: "utf8" }).map((path) => `/${path}`);
  const inArchitecture = all("docs/architecture.md", /`([\w./-]+(?:\/|\.tsx?|\.py))`/g).filter(
    (path) =>
      !existsSync(join("src", path)) && !known.some((each) => each.endsWith(`/${path.replace(/\/$/, "")}`)),
  );
  const elsewhere = PAGES.filter((page) => !page.includes("rust"))
    .flatMap((page) => all(page, /`((?:src|scripts|test|e2e|bench|fixtures|grammars)\/[\w./-]+)`/g))
    .filter((path) => !existsSync(path));
  expect([...inArchitecture.filter((path) => path !== "src/"), ...elsewhere]).toEqual([]);
});
