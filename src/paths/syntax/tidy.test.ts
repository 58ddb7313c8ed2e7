import { expect, it } from "vitest";
import { tidySource } from "./tidy";

const CODE = "def f(x):\n    return x\n";

it.each([
  ["a mark and Windows line ends", "\uFEFFdef f(x):\r\n    return x\r\n", CODE],
  ["a Markdown fence", `\`\`\`python\n${CODE}\`\`\`\n`, CODE],
  ["a method's indentation", "    def f(x):\n        return x\n", CODE],
  ["a comment left of the method", "# why\n\tdef f(x):\n\t    return x\n", `# why\n${CODE}`],
  [
    "non-breaking spaces, but not in a string",
    "def\u00A0f():\n\u00A0 return '\u00A0'",
    "def f():\n  return '\u00A0'",
  ],
  ["the interpreter's prompts", ">>> def f(x):\n...     return x\n3", CODE],
  [
    "a selection that starts at a decorator",
    "@property\n    def f(x):\n        return x\n",
    `@property\n${CODE}`,
  ],
  [
    "a selection of two methods that starts at def",
    "def f(x):\n        return x\n\n    def f(x):\n        return x\n",
    `${CODE}\n${CODE}`,
  ],
])("mends %s", (_, pasted, expected) => {
  expect(tidySource(pasted)).toBe(expected);
});

it.each([
  "def f(a,\n      b):  # why\n    def g():\n        pass\n",
  "def f():\n    x = 1\n    def g():\n        pass\n",
  "def f():\n    @wraps(f)\n    def g():\n        pass\n",
  'def f():\n        return """\n    def g():\n    """\n',
  "def f(a, b):\n        return (a\n    @ b)\n",
  'def f():\n    """\n    >>> f()\n    """\n',
  "",
])("leaves the valid %j alone", (text) => {
  expect(tidySource(text)).toBe(text);
});
