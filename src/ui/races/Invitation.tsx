import type { ComponentProps, ReactNode } from "react";
import { Empty } from "../kit/controls/Empty";

/** Fills a pane that has nothing to show yet, with a button for the next step. */
export function Invitation(props: ComponentProps<"button"> & { title: string; action?: string }): ReactNode {
  const { title, action, children, ...button } = props;
  return (
    <div className="race-invitation">
      <Empty title={title}>{children}</Empty>
      {action && (
        <button type="button" className="button" {...button}>
          {action}
        </button>
      )}
    </div>
  );
}
