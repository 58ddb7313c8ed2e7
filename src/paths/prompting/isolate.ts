import { RuntimeLost } from "../../runtime/sandbox";
import { projectWithTests } from "../run/context";
import { type Candidate, supportsOfFile } from "../test-file/candidate";
import { indent } from "../test-file/wrap";
import { fileFor, type TrialContext } from "./trial";

/** Code with none of these words cannot reach the machine, and is spared the run. */
const MAY_REACH_THE_MACHINE =
  /\b(open|__file__|__import__)\b|^[ \t]*(from|import)[ \t]+(?!(pytest|math|re|typing|collections|itertools|functools|dataclasses|enum|__future__)\b[^,\n]*$)/m;

const PATCHES = "fixed_surroundings";

function mayReachTheMachine({ project, tests }: TrialContext, { source, support }: Candidate): boolean {
  const own = [source, ...support.map((each) => each.source)].filter(
    (each) => !each.startsWith(`from ${project.module} import `) && each !== `import ${project.module}`,
  );
  const files = project.files.filter(({ path }) => path.endsWith(".py") && path !== tests.path);
  return [...own, ...files.map(({ text }) => text)].some((text) => MAY_REACH_THE_MACHINE.test(text));
}

/** Gives an LLM's test the fixtures that keep it from the real machine, or refuses it where none can. */
export async function isolate(context: TrialContext, candidate: Candidate): Promise<Candidate> {
  if (candidate.refusal || !mayReachTheMachine(context, candidate)) return candidate;
  const { sandbox, parse, tests, signal } = context;
  const project = projectWithTests(context, fileFor(context, [candidate]));
  const reply = await sandbox
    .request("isolate", { project, tests: tests.path }, { signal, patience: 15 })
    .catch((error) => {
      if (!(error instanceof RuntimeLost)) throw error;
      return { refusal: `Python ${error.reason} while it ran.`, fixtures: [], lines: [], imports: [] };
    });
  const { refusal, fixtures, lines, imports } = reply;
  if (refusal) return { ...candidate, refusal: `It would not be safe or true on your machine. ${refusal}` };

  const parameters = [...fixtures, "monkeypatch", "tmp_path"].join(", ");
  const patches = ["@pytest.fixture", `def ${PATCHES}(${parameters}):`, ...indent(lines)].join("\n");
  const wanted = lines.length > 0 ? [PATCHES] : fixtures;
  const decorator = `@pytest.mark.usefixtures(${wanted.map((name) => `"${name}"`).join(", ")})\n`;
  if (wanted.length === 0 || candidate.source.includes(decorator)) return candidate;

  const above = parse(["import pytest", ...imports, ...(lines.length > 0 ? [patches] : [])].join("\n"));
  const added = supportsOfFile(above);
  const support = [...new Map([...candidate.support, ...added].map((each) => [each.source, each])).values()];
  return { ...candidate, source: decorator + candidate.source, support };
}
