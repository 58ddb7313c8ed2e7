import { CircleHelp } from "lucide-react";
import { type ReactNode, useState } from "react";
import { useApp } from "../../kit/app";
import { Button } from "../../kit/controls/Button";
import { showError } from "../../kit/messages";

export function HelpButton(): ReactNode {
  const app = useApp();
  const [manual, setManual] = useState<ReactNode>();
  const open = (): Promise<void> =>
    Promise.all([import("./Manual"), import("./topics")]).then(
      ([{ Manual }, { topicAtom }]) =>
        setManual(<Manual topic={app.get(topicAtom)} onClose={() => setManual(undefined)} />),
      (error) => showError(app, error),
    );
  return (
    <>
      <Button look="quiet" aria-label="Help" onClick={open}>
        <CircleHelp /> <span className="when-wide">Help</span>
      </Button>
      {manual}
    </>
  );
}
