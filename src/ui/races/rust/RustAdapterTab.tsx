import "monaco-editor/languages/definitions/rust/register";
import { CircleCheck, TriangleAlert } from "lucide-react";
import { type ReactNode, useDeferredValue, useMemo } from "react";
import { checkRustAdapter, describeAdapterProblem } from "../../../races/backends/tokio/check-adapter";
import { useApp, useValue } from "../../kit/app";
import { Empty } from "../../kit/controls/Empty";
import { AdapterPane, SubjectPane } from "../binding/panes";
import { setupAtom } from "../state/setup";
import { chooseSubject, librarySubject, openRustFiles, subjectFile, writeStartingAdapter } from "./code";
import { useRustParser } from "./parser";

function Structure({ adapter }: { adapter: string }): ReactNode {
  const model = useValue(setupAtom, (setup) => setup.model);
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
  const app = useApp();
  const binding = useValue(setupAtom, (setup) => setup.binding);
  const library = librarySubject(binding);
  return (
    <div className="race-columns">
      <AdapterPane onWrite={() => writeStartingAdapter(app)}>
        <Structure adapter={binding.adapter} />
      </AdapterPane>
      <SubjectPane
        file={subjectFile(binding)}
        library={library}
        onChoose={(path) => chooseSubject(app, path)}
        onOpen={(chosen) => openRustFiles(app, chosen)}
      >
        <Empty title={`The subject is ${library}`}>
          cargo supplies it. To test your own in its place, open a file with items of the same names.
        </Empty>
      </SubjectPane>
    </div>
  );
}
