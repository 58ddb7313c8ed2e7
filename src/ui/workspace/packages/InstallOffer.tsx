import { Package } from "lucide-react";
import { lazy, type ReactNode, Suspense } from "react";
import { type App, useApp, useValue } from "../../kit/app";
import { Button } from "../../kit/controls/Button";
import { showError } from "../../kit/messages";
import { isBusyAtom } from "../jobs";
import { offerAtom, packagesDialogAtom } from "./state";

const Dialog = lazy(async () => ({ default: (await import("./PackagesDialog")).PackagesDialog }));

export function withInstaller(
  app: App,
  work: (installer: typeof import("./installing")) => Promise<unknown>,
): void {
  import("./installing").then(work).catch((error) => showError(app, error));
}

export function InstallOffer(): ReactNode {
  const app = useApp();
  const [offer, isBusy] = [useValue(offerAtom), useValue(isBusyAtom)];
  const name = useValue(packagesDialogAtom);
  return (
    <>
      {offer && (
        <div className="message caution">
          <Package />
          <p>
            This code needs {offer.names}.
            {offer.isFromOutside && " Some of it comes from PyPI or from Pyodide's site."}
          </p>
          <Button
            disabled={isBusy}
            onClick={() => withInstaller(app, ({ install }) => install(app, offer.requirements))}
          >
            Install
          </Button>
        </div>
      )}
      <Suspense>{name !== undefined && <Dialog initialName={name} />}</Suspense>
    </>
  );
}

/** For a module that no list knows, the user first sees and can correct the name that would be fetched. */
export function InstallRemedy({ message }: { message: string }): ReactNode {
  const app = useApp();
  const isOffered = useValue(offerAtom, Boolean);
  const module = /The module '(\w+)' is missing\. If it is your own/.exec(message)?.[1];
  if (!module || isOffered || !app.packages) return null;
  const open = (): void =>
    withInstaller(app, async ({ nameFor }) => app.set(packagesDialogAtom, await nameFor(app, module)));
  return <Button onClick={open}>Install…</Button>;
}
