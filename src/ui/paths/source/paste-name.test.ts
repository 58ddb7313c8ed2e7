import { expect, test } from "vitest";
import { parse } from "../../../../test/core";
import { fittingNames } from "./paste-name";

test.each([
  ["def order_total(x): ...", "order_total.py"],
  ["def clean(x): ...\ndef report(x): clean(x)\ndef main(): ...", "report.py"],
  ["class FullError(Exception):\n  def a(self): ...\nclass LRUCache:\n  def get(self): ...", "lru_cache.py"],
  ["def _helper(): ...", "helper.py"],
  ["class Queue:\n  def put(self): ...", "my_queue_code.py"],
  ["import yaml\ndef yaml(): ...", "my_yaml_code.py"],
  ["def test_run(): ...", "my_test_run_code.py"],
  ["x = 1", undefined],
])("%j is named %s", (text, name) => expect(fittingNames(parse(text))[0]).toBe(name));
