import { expect, test } from "@playwright/test";
import { inFolder } from "../test/native";
import { pathwise } from "./support/command";

const FILES = {
  "fares.py": "def fare(age):\n    return 1 if age >= 65 else 2\n\n\ndef refund(price):\n    return -price\n",
  "test_fares.py":
    "from fares import fare\n\n\ndef test_fare():\n    assert (fare(30), fare(80)) == (2, 1)\n",
};

test("run --mutate scores each function and lists its survivors", async () => {
  const { status, stdout } = await inFolder(FILES, (cwd) =>
    pathwise(cwd, "run fares.py test_fares.py --mutate --json"),
  );
  const [fare, refund] = JSON.parse(stdout).functions.map(({ mutants }) => mutants);
  expect([status, fare.killed, fare.total, refund.killed, refund.total]).toEqual([0, 6, 9, 0, 2]);
  expect(fare.survivors[0]).toMatchObject({ line: 2, after: "return 1 if age > 65 else 2", reached: true });
  expect(refund.survivors[0].reached).toBe(false);
});
