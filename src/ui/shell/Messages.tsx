import { CircleAlert, Info, TriangleAlert, X } from "lucide-react";
import type { ReactNode } from "react";
import { mayNeedStandIns } from "../../generate/stand-ins";
import { describeProblem } from "../../judge/source";
import { IconButton } from "../controls/IconButton";
import { startTestsAfresh, testsAreOrphaned } from "../state/files";
import { generate } from "../state/generating";
import { useJob } from "../state/jobs";
import { dismiss, useMessages } from "../state/messages";
import { usePython } from "../state/python";
import { useRestrictions } from "../state/restrictions";
import { useSyntax } from "../state/syntax-check";
import { currentWorkspace, textOf, useWorkspace } from "../state/workspace";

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
