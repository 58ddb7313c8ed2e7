import "./shell.css";
import "./small-screens.css";
import { type ReactNode, Suspense } from "react";
import { type App, useValue } from "../../kit/app";
import { useListener } from "../../kit/use-listener";
import { DropZone } from "./DropZone";
import { Header } from "./Header";
import { Rescue } from "./Rescue";
import { VIEWS, viewAtom } from "./views";

function onShortcut(app: App, event: KeyboardEvent): void {
  const view = VIEWS[app.get(viewAtom)];
  if (event.key !== "Enter" || !(event.ctrlKey || event.metaKey) || !view.onShortcut) return;
  event.preventDefault();
  event.stopPropagation();
  view.onShortcut(app, event.shiftKey);
}

function View(): ReactNode {
  const name = useValue(viewAtom);
  const { Component } = VIEWS[name];
  // Its welcome stands above `main`, so it makes its own.
  if (name === "paths") return <Component />;
  return (
    <main>
      <Suspense fallback={<p className="empty">Loading…</p>}>
        <Component />
      </Suspense>
    </main>
  );
}

export function Shell(): ReactNode {
  useListener("keydown", onShortcut, true);
  return (
    <>
      <Header />
      <Rescue>
        <View />
      </Rescue>
      <DropZone />
    </>
  );
}
