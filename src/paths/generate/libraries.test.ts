import { describe, expect, test } from "vitest";
import { fixture } from "../../../test/core";
import { inFolder, nativePython, runNative, withRealLibraries } from "../../../test/native";
import { generated, TESTS } from "../../../test/solving";

async function tested(name: string): Promise<string> {
  const source = fixture(`projects/${name}.py`);
  const { text, run } = await generated(source, { pathsOnly: true, stallLimit: 3000, tellingWork: 5000 });
  expect(run.coverage.missed).toEqual([]);
  expect(run.coverage.missedBranches).toEqual([]);
  const env = await withRealLibraries();
  const { output } = await inFolder({ "subject.py": source, [TESTS]: text }, (folder) =>
    runNative(folder, ["pytest", "-q"], env),
  );
  expect(output).toMatch(new RegExp(`^${run.tests.length} passed`, "m"));
  expect(text).not.toContain("SimpleNamespace");
  return text;
}

describe.skipIf(!nativePython)("tests cover every branch, and pass with the real libraries", () => {
  test("of arrays, models, replies and commands", async () => {
    const text = await tested("libraries");
    expect(text).toMatch(/assert_allclose\(scaled\(np\.array\(\[\[/);
    expect(text).toMatch(/Parcel\(grams=\d+, country="NO"\)/);
    expect(text).toContain("Reply(404)");
    expect(text).toMatch(/CliRunner\(\)\.invoke\(repeat, \["--times", "0"/);
    expect(text).toContain("assert result.exit_code == 2");
  });

  test("of routes, request contexts, constraints, sessions and files", async () => {
    const text = await tested("services");
    expect(text).toMatch(/site\.test_client\(\)\.post\("\/seats\/\d+", json=/);
    expect(text).toContain('test_request_context(headers={"Accept-Language": "nb"})');
    expect(text).toContain('assert result.json() == {"detail": "too many"}');
    expect(text).toContain("dependency_overrides");
    expect(text).toContain('assert page_of() == "index"');
    expect(text).toMatch(/Context\(Group\("tool", commands=\[Command\(/);
    expect(text).not.toContain("allow_redirects");
  });

  test("of arrays that only their use shows, with nothing pinned that needs 32 bits", async () => {
    const text = await tested("arrays");
    expect(text).toMatch(/centroid\(np\.array/);
    expect(text).toContain("assert result[3] == 2");
    expect(text).not.toMatch(/guarded_ratio\([^,]+, 0\.0\)|assert_allclose\(null_vector/);
    expect(text).toContain("assert rounding_angle().shape == (2,)");
    expect(text).not.toMatch(/int32|result\[[02]\] == /);
  });
});
