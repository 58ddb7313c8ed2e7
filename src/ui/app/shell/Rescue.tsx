import "./rescue.css";
import { Component, type ReactNode, useEffect } from "react";
import { type App, useApp } from "../../kit/app";
import { Button } from "../../kit/controls/Button";
import { downloadWorkspace } from "../../kit/transfer";
import { saveNow } from "../../workspace/autosave";
import { openWorkspace } from "../../workspace/session";
import { currentWorkspace, openAtom } from "../../workspace/workspace";

function openFilesAlone(app: App): void {
  const { version, files, source, criterion, split } = currentWorkspace(app);
  openWorkspace(app, { version, files, source, criterion, split }, true);
}

/** Stands in for the view until the workspace changes. The draft is untouched. */
function Failure({ cause, onRetry }: { cause: string; onRetry: () => void }): ReactNode {
  const app = useApp();
  useEffect(() => {
    saveNow(app);
    return app.watch(openAtom, onRetry);
  }, [onRetry]);
  return (
    <main>
      <div className="empty rescue">
        <strong role="alert" aria-label="Error">
          This view could not be shown. Your work is kept.
        </strong>
        <p>A part of the page may not have loaded, or the workspace's parts may not fit together.</p>
        <Button look="primary" onClick={() => location.reload()}>
          Reload the page
        </Button>
        <Button onClick={() => downloadWorkspace(currentWorkspace(app))}>Download the workspace</Button>
        <Button onClick={() => openFilesAlone(app)}>Open a copy with only the files</Button>
        <p>
          <small>{cause.slice(0, 300)}</small>
        </p>
      </div>
    </main>
  );
}

/** The error boundary for a view that could not be drawn or loaded. */
export class Rescue extends Component<{ children: ReactNode }> {
  override state: { cause?: string } = {};

  static getDerivedStateFromError(error: unknown): { cause: string } {
    return { cause: error instanceof Error ? error.message : String(error) };
  }

  override render(): ReactNode {
    const { cause } = this.state;
    if (cause === undefined) return this.props.children;
    return <Failure cause={cause} onRetry={() => this.setState({ cause: undefined })} />;
  }
}
