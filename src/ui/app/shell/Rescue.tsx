import "./rescue.css";
import { Component, type ReactNode } from "react";
import type { App } from "../../kit/app";
import { Button } from "../../kit/controls/Button";
import { downloadWorkspace } from "../../kit/transfer";
import { saveNow } from "../../workspace/autosave";
import { openWorkspace } from "../../workspace/session";
import { currentWorkspace, openAtom } from "../../workspace/workspace";

function openFilesAlone(app: App): void {
  const { version, files, source, criterion, split } = currentWorkspace(app);
  openWorkspace(app, { version, files, source, criterion, split }, true);
}

/** Stands in for a view that could not be drawn or loaded, until the workspace changes. The draft is untouched. */
export class Rescue extends Component<{ app: App; children: ReactNode }, { cause: string | undefined }> {
  override state: { cause: string | undefined } = { cause: undefined };
  private unsubscribe = (): void => {};

  static getDerivedStateFromError(error: unknown): { cause: string } {
    return { cause: error instanceof Error ? error.message : String(error) };
  }

  override componentDidMount(): void {
    this.unsubscribe = this.props.app.watch(openAtom, () => {
      if (this.state.cause !== undefined) this.setState({ cause: undefined });
    });
  }

  override componentDidCatch(): void {
    saveNow(this.props.app);
  }

  override componentWillUnmount(): void {
    this.unsubscribe();
  }

  override render(): ReactNode {
    const { app, children } = this.props;
    if (this.state.cause === undefined) return children;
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
            <small>{this.state.cause.slice(0, 300)}</small>
          </p>
        </div>
      </main>
    );
  }
}
