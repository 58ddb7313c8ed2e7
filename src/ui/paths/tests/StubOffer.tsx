import type { ReactNode } from "react";
import { mayNeedStandIns } from "../../../paths/solver/stand-ins";
import { useApp, useValue } from "../../kit/app";
import { Button } from "../../kit/controls/Button";
import { isBusyAtom } from "../../workspace/jobs";
import { restrictionsAtom } from "../../workspace/restrictions";
import { generate } from "../state/generating";

export function StubOffer({ message }: { message: string }): ReactNode {
  const app = useApp();
  const isBusy = useValue(isBusyAtom);
  const isHidden = useValue(restrictionsAtom, ({ hideGenerators }) => hideGenerators);
  if (isHidden || !mayNeedStandIns(message)) return null;
  return (
    <Button disabled={isBusy} onClick={() => generate(app, { stub: true })}>
      Stub what is missing
    </Button>
  );
}
