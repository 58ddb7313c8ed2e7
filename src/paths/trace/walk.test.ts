import { expect, test } from "vitest";
import { parse, runOn } from "../../../test/core";
import { randomModule } from "../../../test/programs";
import { analyse } from "../analysis";
import { nodesAlong } from "../path";
import { possibleWith } from "../run/unjudged";
import { departure, matcherFor } from "./matcher";
import { walk } from "./walk";

const FUNCTIONS = 120;

// The lines that really ran are printed, to be compared with those along each walk.
const TESTS = `import json, random, pytest, subject

@pytest.mark.parametrize("index", range(${FUNCTIONS}))
def test_calls(index):
    dice = random.Random(index)
    runs = set()
    for _ in range(12):
        subject.choices = iter([dice.randrange(8) for _ in range(30)])
        subject.seen.clear()
        try:
            getattr(subject, f"f{index}")()
        except Exception:
            pass
        runs.add(" ".join(map(str, subject.seen)))
    print(json.dumps(sorted(runs)))
`;

test.each([1, 2])(
  "each real trace is a walk of the graph, up to any interruption (seed %i)",
  async (seed) => {
    const module = parse(randomModule(seed, FUNCTIONS));
    const run = await runOn(module.text, TESTS, { seconds: 60 });
    const ends = { exit: 0, interrupted: 0, unfinished: 0, lost: 0 };
    expect(run.tests).toHaveLength(FUNCTIONS);

    for (const [index, result] of run.tests.entries()) {
      const focal = module.functions.find(({ name }) => name === `f${index}`);
      const real: string[] = JSON.parse(result.output);
      for (const split of [false, true]) {
        const { graph, paths, pathCount } = analyse(module, focal, { criterion: "all", split });
        for (const trace of result.traces.filter((each) => each.function === focal.line)) {
          const taken = walk(graph, trace);
          const about = `${focal.node.text}\n${trace.signals}`;
          ends[taken.end.kind]++;
          const nodes = nodesAlong(graph, taken.edges);
          expect(
            taken.edges.map((id) => graph.edges[id].from),
            about,
          ).toEqual(nodes.slice(0, -1));
          // What an unjudged call may have done is worked out from this.
          const { edges: possible } = possibleWith(graph, trace.signals);
          expect(
            taken.edges.filter((id) => !possible.has(id)),
            about,
          ).toEqual([]);
          expect(taken.end.kind, about).toMatch(/exit|interrupted/);

          const statements = nodes.flatMap((id) => graph.nodes[id].statements);
          const steps = statements.filter(({ text }) => text.includes("step(")).map(({ line }) => line);
          if (taken.end.kind === "interrupted") {
            const untilThen = steps.slice(
              0,
              steps.includes(taken.end.line) ? steps.lastIndexOf(taken.end.line) + 1 : undefined,
            );
            expect(
              real.some((lines) => `${lines} `.startsWith(untilThen.map((line) => `${line} `).join(""))),
              about,
            ).toBe(true);
          } else {
            expect(real, about).toContain(steps.join(" "));
            const isListed = paths.some((path) => !departure(matcherFor(graph, path.edges), taken));
            expect(isListed || pathCount > paths.length, about).toBe(true);
          }
        }
      }
    }
    expect(ends.exit).toBeGreaterThan(5 * FUNCTIONS);
    expect(ends.interrupted).toBeGreaterThan(FUNCTIONS / 2);
  },
);
