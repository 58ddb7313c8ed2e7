import { CircleAlert, Info, TriangleAlert, X } from "lucide-react";
import type { ReactNode } from "react";
import { describeProblem } from "../../paths/run/source";
import { mayNeedStandIns } from "../../paths/solver/stand-ins";
import { IconButton } from "../kit/controls/IconButton";
import { dismiss, useMessages } from "../kit/messages";
import { generate } from "../paths/state/generating";
import { useSyntax } from "../paths/state/syntax-check";
import { startTestsAfresh, testsAreOrphaned } from "./files";
import { useJob } from "./jobs";
import { usePython } from "./python";
import { useRestrictions } from "./restrictions";
import { currentWorkspace, textOf, useWorkspace } from "./workspace";

function StubOffer({ about }: { about: string }): ReactNode {
  const isBusy = useJob(({ status }) => status !== undefined);
  const isHidden = useRestrictions(({ hideGenerators }) => hideGenerators);
  if (isHidden || !mayNeedStandIns(about)) return null;
  return (
    <button type="button" className="button" disabled={isBusy} onClick={() => generate({ stub: true })}>
      Stub what is missing
    </button>
  );
}

function PythonFault(): ReactNode {
  const fault = usePython((python) => python.fault);
  if (!fault) return null;
  return (
    <div className="message caution">
      <TriangleAlert />
      <p>{fault} The code, its graph and shared results still show, but nothing can be run.</p>
      <IconButton label="Dismiss" onClick={() => usePython.setState({ fault: undefined })}>
        <X />
      </IconButton>
    </div>
  );
}

export function Messages(): ReactNode {
  const { error, notices } = useMessages();
  const problem = useSyntax((syntax) => syntax.problem);
  const source = useWorkspace(({ workspace }) => workspace.source);
  const shown = error ?? (problem && describeProblem(source, problem, textOf(currentWorkspace(), source)));
  return (
    <div className="messages">
      {shown && (
        <div className="message error">
          <CircleAlert />
          <p role="alert" aria-label="Error">
            {shown}
          </p>
          {error && <StubOffer about={error} />}
          {error?.includes("ImportError") && testsAreOrphaned() && (
            <button type="button" className="text-link" onClick={startTestsAfresh}>
              Set these tests aside, in a draft
            </button>
          )}
          {error && (
            <IconButton label="Dismiss" onClick={() => useMessages.setState({ error: undefined })}>
              <X />
            </IconButton>
          )}
        </div>
      )}
      <div aria-live="polite">
        {!error && <PythonFault />}
        {notices.map((notice) => (
          <div key={notice.text} className="message">
            <Info />
            <p>
              {notice.text}{" "}
              {notice.action && (
                <button
                  type="button"
                  className="text-link"
                  onClick={() => {
                    dismiss(notice);
                    notice.action?.run();
                  }}
                >
                  {notice.action.label}
                </button>
              )}
            </p>
            <StubOffer about={notice.text} />
            <IconButton label="Dismiss" onClick={() => dismiss(notice)}>
              <X />
            </IconButton>
          </div>
        ))}
      </div>
    </div>
  );
}
