import { expect, it } from "vitest";
import { seededRandom } from "../../base/random";
import { intervalOf } from "./intervals";

const mean = (sample: { value: number }[]) =>
  sample.reduce((sum, { value }) => sum + value, 0) / sample.length;
const suitesOf = (values: number[]) =>
  values.map((value, at) => ({ file: "a.py", function: `f${at}`, value }));

it("holds the true mean about 95 times in 100", () => {
  const random = seededRandom(1);
  const intervals = Array.from({ length: 100 }, () =>
    intervalOf(suitesOf(Array.from({ length: 16 }, random)), mean),
  );
  const hits = intervals.filter(([low, high]) => low <= 0.5 && 0.5 <= high).length;
  expect(hits).toBeGreaterThanOrEqual(88);
  expect(hits).toBeLessThan(100);
});

it("is no narrower for repeating each function's suite, and is not given for a few functions", () => {
  const suites = suitesOf([0, 1, 1, 0, 1, 1]);
  expect(intervalOf([...suites, ...suites], mean)).toEqual(intervalOf(suites, mean));
  expect(intervalOf(suites.slice(0, 4), mean)).toBeUndefined();
});
