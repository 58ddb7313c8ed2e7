import "monaco-editor/languages/definitions/rust/register";
import { CircleCheck, TriangleAlert } from "lucide-react";
import { type ReactNode, useDeferredValue, useMemo } from "react";
import { checkRustAdapter, describeAdapterProblem } from "../../../races/backends/tokio/check-adapter";
import { Empty } from "../../kit/controls/Empty";
import { AdapterPane, SubjectPane } from "../binding/panes";
import { useSetup } from "../state/setup";
import { chooseSubject, librarySubject, openRustFiles, subjectFile, writeStartingAdapter } from "./code";
import { useRustParser } from "./parser";

function Structure({ adapter }: { adapter: string }): ReactNode {
  const model = useSetup((setup) => setup.model);
  const parse = useRustParser();
  const text = useDeferredValue(adapter);
  const problems = useMemo(
    () => parse && model && checkRustAdapter(parse, model, text),
    [parse, model, text],
  );
  if (!problems) return null;
  const [first, ...others] = problems;
  return (
    <p className="race-callout" role="status" aria-label="Structure" data-tone={first ? "unknown" : "good"}>
      {first ? <TriangleAlert /> : <CircleCheck />}
      <span>
        {first
          ? describeAdapterProblem(first)
          : "It has a method for each call. Only cargo can check the types."}
        {others.length > 0 && ` There ${others.length > 1 ? "are" : "is"} ${others.length} more.`}
      </span>
    </p>
  );
}

export default function RustAdapterTab(): ReactNode {
  const binding = useSetup((setup) => setup.binding);
  const library = librarySubject(binding);
  return (
    <div className="race-columns">
      <AdapterPane onWrite={writeStartingAdapter}>
        <Structure adapter={binding.adapter} />
      </AdapterPane>
      <SubjectPane
        file={subjectFile(binding)}
        library={library}
        onChoose={chooseSubject}
        onOpen={openRustFiles}
      >
        <Empty title={`The subject is ${library}`}>
          cargo supplies it. To test your own in its place, open a file with items of the same names.
        </Empty>
      </SubjectPane>
    </div>
  );
}
