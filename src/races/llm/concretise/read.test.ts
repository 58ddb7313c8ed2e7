import { describe, expect, test } from "vitest";
import type { ReplyChange } from "../../../llm/exchange";
import { readPythonTest } from "../../backends/tasks/llm/read";
import { readRustTest } from "../../backends/tokio/llm/read";

const PYTHON = {
  read: readPythonTest,
  header: "async def scenario(run, adapter):",
  otherHeader: "def test_it():",
  body: '    run.expect(1, "}")\n    run.call(1, "close", adapter.close)',
  end: "",
  before: "import asyncio\n\nclass Adapter:\n    def close(self): pass\n\nadapter = Adapter()\n",
  after: "\n\nasyncio.run(scenario(run, adapter))",
};
const RUST = {
  read: readRustTest,
  header: "fn scenario(run: &mut Run, adapter: &Api) {",
  otherHeader: "fn test_it() {",
  body: '    run.expect(1, ["}"]); // }\n    run.call(1, adapter.close());',
  end: "\n}",
  before:
    "use tokio::sync::mpsc;\nstruct Api {}\nimpl Api { fn close(&self) {} }\n\n#[tokio::test]\npub async ",
  after: "\n\nfn main() { scenario(&mut Run::new(), &Api {}); }",
};

describe.each([
  ["python", PYTHON],
  ["rust", RUST],
])(
  "the test is found in a reply in %s",
  (language, { read, header, otherHeader, body, end, before, after }) => {
    const wanted = `${header}\n${body}${end}`;
    const another = wanted.replaceAll("1", "2");
    const block = (code: string, tag = language) => `\`\`\`${tag}\n${code}\n\`\`\``;

    test.each([
      ["alone", wanted],
      [
        "among prose",
        `Here it is: ${block(wanted)}\nIt calls run.call(1, ...).\n${block("make test", "sh")}`,
      ],
      ["among prose, with no fence", `Sure.\n\n${wanted}\n\nThis closes it.`],
      ["with Windows line ends", block(wanted, "").replaceAll("\n", "\r\n")],
      ["after reasoning", `<think>${block(another)}</think>${block(wanted)}`],
      ["after what it was shown", `${block(another)}\nMended:\n${block(wanted)}`],
      ["with scaffolding", block(before + wanted + after)],
      ["under another first line", block(wanted.replace(header, otherHeader))],
      ["as a body alone", block(body + end)],
      ["in two blocks", `${block(header)}\n${block(body + end)}`],
    ])("%s", (_, text) => {
      expect(read({ text, isCut: false }, [])).toBe(wanted);
    });

    test("that was cut while it repeated itself", () => {
      const text = `\`\`\`${language}\n${wanted}\n\n${another.slice(0, -9)}`;
      expect(read({ text, isCut: true }, [])).toBe(wanted);
    });

    test("and what was left out is on record", () => {
      const changes: ReplyChange[] = [];
      read({ text: block(before + wanted + after), isCut: false }, changes);
      expect(changes.map(({ code }) => code).join()).toContain(after.trim());
    });

    test("or else nothing is", () => {
      expect(read({ text: "I cannot run code.", isCut: false }, [])).toBe("");
    });
  },
);

test("a helper or an import that a Python test uses stays, for the guard to judge", () => {
  const kept = "import asyncio\n\nasync def pause():\n    await asyncio.sleep(0)\n\n";
  const text = `${kept}${PYTHON.header}\n${PYTHON.body}\n    await pause()`;
  expect(readPythonTest({ text: `import os\n${text}`, isCut: false }, [])).toBe(text);
});
