import type { ComponentProps, ReactNode } from "react";
import { Button } from "../kit/controls/Button";
import { Empty } from "../kit/controls/Empty";

/** Fills a pane that has nothing to show yet, with a button for the next step. */
export function Invitation(props: ComponentProps<"button"> & { title: string; action?: string }): ReactNode {
  const { title, action, children, ...button } = props;
  return (
    <div className="race-invitation">
      <Empty title={title}>{children}</Empty>
      {action && <Button {...button}>{action}</Button>}
    </div>
  );
}
