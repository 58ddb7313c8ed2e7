import { expect, test } from "vitest";
import { parse } from "../../../test/core";
import { usedFiles } from "./used-files";

function usedBy(text: string) {
  const files = [
    { path: "app.py", text },
    { path: "local_settings.py", text: "PASSWORD = 'hunter2'\n" },
  ];
  const { used, withheld } = usedFiles(parse, files, [{ path: "app.py" }], [""]);
  return { used: [...used], withheld: [...withheld] };
}

test.each([
  "if os.path.exists('local_settings.py'):\n    from local_settings import *\n",
  "with contextlib.suppress(ImportError):\n    import local_settings\n",
  "try:\n    if DEBUG:\n        import local_settings\nexcept ImportError:\n    pass\n",
  "try:\n    import settings\nexcept ImportError:\n    import local_settings\n",
  "try:\n    importlib.import_module('local_settings')\nexcept ImportError:\n    pass\n",
])("one computer's settings are withheld from code that can go without them: %j", (text) => {
  expect(usedBy(text)).toEqual({ used: ["app.py"], withheld: ["local_settings.py"] });
});

test.each(["import local_settings\n", "def f(x):\n    if x:\n        import local_settings\n"])(
  "they go with code that needs them: %j",
  (text) => expect(usedBy(text)).toEqual({ used: ["app.py", "local_settings.py"], withheld: [] }),
);
