import type { ReactNode } from "react";
import { useValue } from "../../kit/app";
import { Empty } from "../../kit/controls/Empty";
import { freshResultsAtom } from "../state/focus";
import { progressAtom } from "../state/running";

export function Output(): ReactNode {
  const failure = useValue(progressAtom, (progress) => progress.failureOutput);
  const output = useValue(freshResultsAtom, (results) => results?.run.output);
  if (!failure && !output)
    return <Empty title="No output yet">What pytest prints appears here after a run.</Empty>;
  return <pre className="transcript">{failure || output}</pre>;
}
