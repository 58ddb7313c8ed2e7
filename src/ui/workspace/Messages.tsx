import { CircleAlert, Info, TriangleAlert, X } from "lucide-react";
import type { ReactNode } from "react";
import { useApp, useValue } from "../kit/app";
import { IconButton } from "../kit/controls/Button";
import { dismiss, messagesAtom } from "../kit/messages";
import { startTestsAfresh, testsAreOrphaned } from "./files";
import { InstallOffer, InstallRemedy } from "./packages/InstallOffer";
import { pythonAtom } from "./python";
import { slotsAtom } from "./slots";

function Dismiss({ onClick }: { onClick: () => void }): ReactNode {
  return (
    <IconButton label="Dismiss" onClick={onClick}>
      <X />
    </IconButton>
  );
}

function PythonFault(): ReactNode {
  const app = useApp();
  const fault = useValue(pythonAtom, (python) => python.fault);
  if (!fault) return null;
  return (
    <div className="message caution">
      <TriangleAlert />
      <p>{fault} The code, its graph and shared results still show, but nothing can be run.</p>
      <Dismiss onClick={() => app.update(pythonAtom, { fault: undefined })} />
    </div>
  );
}

export function Messages(): ReactNode {
  const app = useApp();
  const { error, notices } = useValue(messagesAtom);
  const { sourceError, Remedies } = useValue(slotsAtom);
  const lasting = useValue(sourceError);
  const shown = error ?? lasting;
  return (
    <div className="messages">
      {shown && (
        <div className="message error">
          <CircleAlert />
          <p role="alert" aria-label="Error">
            {shown}
          </p>
          {error && <InstallRemedy message={error} />}
          {error && <Remedies message={error} />}
          {error?.includes("ImportError") && testsAreOrphaned(app) && (
            <button type="button" className="text-link" onClick={() => startTestsAfresh(app)}>
              Set these tests aside, in a draft
            </button>
          )}
          {error && <Dismiss onClick={() => app.update(messagesAtom, { error: undefined })} />}
        </div>
      )}
      <div aria-live="polite">
        {!error && <PythonFault />}
        <InstallOffer />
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
                    dismiss(app, notice);
                    notice.action?.run();
                  }}
                >
                  {notice.action.label}
                </button>
              )}
            </p>
            <Remedies message={notice.text} />
            <Dismiss onClick={() => dismiss(app, notice)} />
          </div>
        ))}
      </div>
    </div>
  );
}
