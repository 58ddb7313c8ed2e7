import "./rescue.css";
import { Component, type ReactNode } from "react";
import { downloadWorkspace } from "../../kit/transfer";
import { openWorkspace, saveNow } from "../../workspace/session";
import { currentWorkspace, useWorkspace } from "../../workspace/workspace";

function openFilesAlone(): void {
  const { version, files, source, criterion, split } = currentWorkspace();
  openWorkspace({ version, files, source, criterion, split }, true);
}

/** Stands in for a view that could not be drawn or loaded, until the workspace changes. The draft is untouched. */
export class Rescue extends Component<{ children: ReactNode }, { cause: string | undefined }> {
  override state: { cause: string | undefined } = { cause: undefined };
  private unsubscribe = (): void => {};

  static getDerivedStateFromError(error: unknown): { cause: string } {
    return { cause: error instanceof Error ? error.message : String(error) };
  }

  override componentDidMount(): void {
    this.unsubscribe = useWorkspace.subscribe(() => {
      if (this.state.cause !== undefined) this.setState({ cause: undefined });
    });
  }

  override componentDidCatch(): void {
    saveNow();
  }

  override componentWillUnmount(): void {
    this.unsubscribe();
  }

  override render(): ReactNode {
    if (this.state.cause === undefined) return this.props.children;
    return (
      <main>
        <div className="empty rescue">
          <strong role="alert" aria-label="Error">
            This view could not be shown. Your work is kept.
          </strong>
          <p>A part of the page may not have loaded, or the workspace's parts may not fit together.</p>
          <button type="button" className="button primary" onClick={() => location.reload()}>
            Reload the page
          </button>
          <button type="button" className="button" onClick={() => downloadWorkspace(currentWorkspace())}>
            Download the workspace
          </button>
          <button type="button" className="button" onClick={openFilesAlone}>
            Open a copy with only the files
          </button>
          <p>
            <small>{this.state.cause.slice(0, 300)}</small>
          </p>
        </div>
      </main>
    );
  }
}
