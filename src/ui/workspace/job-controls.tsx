import { LoaderCircle, Square } from "lucide-react";
import type { ComponentProps, ReactNode } from "react";
import { useApp, useValue } from "../kit/app";
import { Button } from "../kit/controls/Button";
import { isBusyAtom, statusAtom, stop } from "./jobs";

/** It becomes Stop while any job runs, and stays one element so that it keeps the focus. */
export function ButtonOrStop(props: ComponentProps<typeof Button>): ReactNode {
  const app = useApp();
  if (!useValue(isBusyAtom)) return <Button {...props} />;
  return (
    <Button style={props.style} onClick={() => stop(app)}>
      <Square /> Stop
    </Button>
  );
}

export function JobStatus(): ReactNode {
  const status = useValue(statusAtom);
  if (status === undefined) return null;
  return (
    <span className="progress">
      <LoaderCircle className="spin" />{" "}
      <span className="clipped" title={status}>
        {status}…
      </span>
    </span>
  );
}
