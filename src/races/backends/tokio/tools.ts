import { Unreadable } from "../../../base/errors";
import { decodeText } from "../../../base/text/decode";
import { isSafePath } from "../../../project/file-schema";
import { withFiles } from "../../../project/project";
import { MAX_FILE_BYTES } from "../../../project/text-file";
import { type BackendTools, emptySubject } from "../backend";
import { isRustFile, moduleOf } from "./binding";
import { checkRustAdapter } from "./check-adapter";
import { RUST } from "./llm/dialect";
import { reproducerOf } from "./project";
import { closestType, startingRustAdapter } from "./starter";
import { rustTarget } from "./target";

export const TOOLS: BackendTools = {
  dialect: RUST,
  // Another search would have to compile again, so one goes on for further faults.
  leastRuns: 2000,
  readModule({ path, bytes }) {
    if (!isRustFile(path) || !isSafePath(path))
      throw new Unreadable(`${path} is not Rust. Choose a file with a name such as my_channel.rs.`);
    if (bytes.length > MAX_FILE_BYTES)
      throw new Unreadable(`${path} is larger than 2 MB, which is too much for a subject.`);
    return { path, text: decodeText(path, bytes) };
  },
  async loadAnalyser(host) {
    const parse = await host.loadRustParser();
    return {
      scoreSubject: (model, text) => closestType(parse, model, text)?.score,
      startingAdapter(model, binding, file = emptySubject({ extension: ".rs" })) {
        const adapter = startingRustAdapter(model, moduleOf(file), closestType(parse, model, file.text));
        return {
          adapter,
          files: binding.files.includes(file) ? binding.files : withFiles(binding.files, [file]),
        };
      },
      checkAdapter: (model, adapter) => checkRustAdapter(parse, model, adapter),
    };
  },
  open: rustTarget,
  testPath: (name) => name,
  exportTest: reproducerOf,
  testCommand: "cargo test",
};
