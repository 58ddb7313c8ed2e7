import { Unreadable } from "../../../base/errors";
import { decodeText } from "../../../base/text/decode";
import { isSafePath } from "../../../project/file-schema";
import { describeProject, withFile } from "../../../project/project";
import type { BackendTools } from "../backend";
import { exportTest } from "./export";
import { PYTHON, pythonRig } from "./llm/dialect";
import { installedModule, standAlone, subjectModuleOf } from "./python";
import { closestClass, startingAdapter } from "./starter";

const MAX_BYTES = 2 ** 20;

export const pythonTools = (usesThreads: boolean): BackendTools => ({
  dialect: PYTHON,
  readModule({ path, bytes }, binding) {
    if (!/^[\p{L}_][\p{L}\p{N}_]*\.py$/u.test(path) || !isSafePath(path))
      throw new Unreadable(
        `${path} cannot be imported. Choose a Python file with a name such as my_lock.py.`,
      );
    if (bytes.length > MAX_BYTES)
      throw new Unreadable(`${path} is larger than 1 MB, which is too much for a subject.`);
    return { path, text: standAlone(decodeText(path, bytes), installedModule(binding)) };
  },
  loadAnalyser: async ({ parse }) => ({
    scoreSubject: (model, text) => closestClass(model, parse(text))?.score,
    startingAdapter(model, binding, file) {
      const module = file
        ? describeProject(withFile(binding.files, file.path, file.text), file.path).module
        : subjectModuleOf(binding.adapter);
      return {
        adapter: startingAdapter(
          model,
          module ?? "",
          closestClass(model, parse(file?.text ?? "")),
          usesThreads,
        ),
      };
    },
  }),
  open: ({ sandbox }, model, binding) => pythonRig(sandbox, model, binding, usesThreads),
  testPath: (name) => `${name}.py`,
  exportTest,
  // The module that another file stands in for is never imported.
  filesBeside: ({ adapter, files, subject }) =>
    files.filter(({ path }) => !subject || path === subject || path !== `${subjectModuleOf(adapter)}.py`),
  testCommand: "pytest",
});

export const TOOLS = pythonTools(false);
