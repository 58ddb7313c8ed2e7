import { execFileSync } from "node:child_process";
import { expect, test } from "vitest";
import { projectOf } from "../../test/core";
import { nativePython } from "../../test/native";
import { foldersSetBy } from "./layout";
import names from "./standard-library.json" with { type: "json" };

const MODELS = { "app/shop/models.py": "" };

test.each<[string, Record<string, string>, string, string]>([
  ["a lone file in a folder", { "app/shop/cart.py": "import models", ...MODELS }, "cart", "app/shop"],
  [
    "a file that imports its own folder",
    { "app/shop/cart.py": "from shop import models", ...MODELS },
    "shop.cart",
    "app",
  ],
  ["a relative import", { "app/shop/cart.py": "from .models import Item", ...MODELS }, "shop.cart", "app"],
  [
    "a file that another imports",
    { "app/shop/cart.py": "", "app/main.py": "import shop.cart" },
    "shop.cart",
    "app",
  ],
  [
    "a module named as its folder",
    { "shop/cart.py": "from shop import cart", "shop/shop.py": "" },
    "cart",
    "shop",
  ],
  [
    "a package in a namespace",
    { "src/acme/shop/cart.py": "from acme.shop import models", "src/acme/shop/__init__.py": "" },
    "acme.shop.cart",
    "src",
  ],
  [
    "a file whose tests import it alone",
    {
      "app/shop/cart.py": "from shop import models",
      "app/shop/test_cart.py": "from cart import f",
      ...MODELS,
    },
    "cart",
    "app/shop",
  ],
])("%s has its module and its import root", (_, files, module, root) => {
  const project = projectOf(files);
  expect([project.module, project.importRoots[0]]).toEqual([module, root]);
});

test.each([
  ['pythonpath = ["src", "."]  # Both.', ["app/src", "app"]],
  ['pythonpath = [\n  "./src/",\n  "../up",\n]\nother = ["x"]', ["app/src"]],
  ["pythonpath = src lib\nother = x", ["app/src", "app/lib"]],
  ["pythonpath =\n    src\n    lib\nother = x", ["app/src", "app/lib"]],
])("pytest's folders are read from %j", (text, folders) => {
  expect(foldersSetBy({ path: "app/tox.ini", text }, "pythonpath")).toEqual(folders);
});

test.skipIf(!nativePython)("the standard library's names are Python's own", () => {
  const script = "import sys; print(*sorted(n for n in sys.stdlib_module_names if n[0] != '_'), end='')";
  expect(names).toBe(execFileSync(nativePython ?? "", ["-c", script], { encoding: "utf8" }));
});
