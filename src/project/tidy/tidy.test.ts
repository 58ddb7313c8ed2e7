import { readdirSync, readFileSync } from "node:fs";
import { expect, it } from "vitest";
import { tidy, tidySource } from "./tidy";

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
  [
    "a fence with prose around it",
    `Here's the code:\n\n\`\`\`py\n${CODE}\`\`\`\n\nIt doesn't (yet) fail.`,
    CODE,
  ],
  ["a fence that is never closed", `~~~python\n${CODE}`, CODE],
  ["a closing fence alone", `${CODE}\`\`\`\n`, CODE],
  [
    "a fence beside one of output",
    `\`\`\`sh\n$ ls\n\`\`\`\n\`\`\`python\n${CODE}\`\`\`\n\`\`\`\n3\n\`\`\``,
    CODE,
  ],
  ["a fence in a list", '1. So:\n   ```\n   x = """\n   a"""\n   ```', 'x = """\na"""\n'],
  ["a fence amid code, which stays", `${CODE}\`\`\`python\ny = 1\n\`\`\`\n${CODE}`, `${CODE}y = 1\n${CODE}`],
  ["a fence round a docstring with one", '```\n"""\n```\n"""\n```', '"""\n```\n"""\n'],
  ["a chat's labels", `python\nCopy\nEdit\n${CODE}`, CODE],
  ["a chat's labels, spaced out", `Python\n\nCopy code\n\n${CODE}`, CODE],
  ["a chat's labels, run together", `pythonCopyEdit\n${CODE}`, CODE],
  ["a chat's label of the language alone", `python\n${CODE}`, CODE],
  ["a chat's labels above a method", "python\nCopy\n    def f(x):\n        return x\n", CODE],
  ["a chat's labels above each block", `python\nCopy\nEdit\n${CODE}`.repeat(2), CODE + CODE],
  ["invisible marks", "\u200Bdef f(x):\u200E\n\u2003\u2002\u202F return\u200D x\u00AD\n", CODE],
  ["a slide's soft line breaks", "def f(x):\v    return x\u2028", CODE],
  ["a session with its banner", "Python 3.14.0\n>>> def f(x):\n...     return x\n...", `\n${CODE}`],
  ["a session selected from def on", "def f(x):\n...     return x\n...\n>>> f(1)\n1", `${CODE}\nf(1)\n`],
  ["IPython's session selected from def on", "def f(x):\n   ...:     return x\n", CODE],
  ["IDLE's session", ">>> def f(x):\n    return x\n\n>>> f(1)\n1", `${CODE}\nf(1)\n`],
  ["IPython's session", "In [1]: def f(x):\n   ...:     return x\nOut[1]: 3", CODE],
  [
    "a statement that raised",
    '>>> 1 / 0\nTraceback (most recent call last):\n  File "<stdin>"\n>>> x = 1',
    "\n\n\nx = 1",
  ],
  [
    "a method, and not its strings",
    '    def f(x):\n        """A\n        b"""\n        return """\n    c\nd"""\n',
    'def f(x):\n    """A\n    b"""\n    return """\n    c\nd"""\n',
  ],
  ["a method that a function follows", `    def f(x):\n        return x\n${CODE}`, CODE + CODE],
  ["form feeds before statements", "\fdef f(x):\n \f    return x\n", CODE],
  ["a method after a form feed", "\f    def f(x):\n        return x\n", CODE],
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
  'def f():\n    """\n```python\nf()\n```\n    """\n',
  "\f\ndef f():\n\treturn 1  # \u00A0\u2028\n\f\n",
  "می\u200Cشود = '\u200B'\n",
  "def f():\n    def g():\n        pass\n",
  "def f():\n    ...  # later\n",
  "def f(x={1:\n...  }): pass\n",
  'x = f"{"\u00A0".join(y)}"',
  '"""\npython\nCopy\n"""\n',
  "x = [\npython\n]\n",
  "class Copy: ...\nCopy\n\nx = 1\n",
  "Run",
  "",
])("leaves the valid %j alone", (text) => {
  expect(tidySource(text)).toBe(text);
});

it("leaves a stray prompt to the syntax check, and loses no code after it", () => {
  const text = `${CODE}>>> f(1)\n${CODE}`;
  expect(tidySource(text)).toBe(text);
});

it("changes none of the Python in this project", () => {
  const paths = readdirSync("src", { recursive: true, encoding: "utf8" }).filter((path) =>
    path.endsWith(".py"),
  );
  const changed = paths.filter((path) => tidy(readFileSync(`src/${path}`, "utf8")).mended.length > 0);
  expect([paths.length > 50, changed]).toEqual([true, []]);
});
