import type { Core } from "cytoscape";
import { Popover } from "radix-ui";
import { type ReactNode, useEffect } from "react";
import type { Obstacle } from "../../../nets/explain";
import { describeStep, elementKey, type Step } from "../../../nets/net";
import { type App, useApp, useValue } from "../../kit/app";
import type { Scene } from "../drawing/scene";
import { NameField } from "../inspector/NameField";
import { editorAtom } from "../state/editor";
import { MAX_BINDINGS, playbackAtom } from "../state/playback";
import { fireStep } from "../state/playing";

function close(app: App): void {
  app.update(editorAtom, { prompt: undefined });
}

export function Bindings({ steps }: { steps: Step[] }): ReactNode {
  const app = useApp();
  return (
    <>
      {steps.map((step) => (
        <Popover.Close key={describeStep(step)} className="menu-item" onClick={() => fireStep(app, step)}>
          <code>{describeStep(step)}</code>
        </Popover.Close>
      ))}
      {steps.length >= MAX_BINDINGS && <p className="aside">These are the first {MAX_BINDINGS}.</p>}
    </>
  );
}

function Reasons({ name, reasons }: { name: string; reasons: Obstacle[] }): ReactNode {
  return (
    <div role="status" className="net-note">
      <strong>{name} cannot fire</strong>
      {reasons.map(({ message }) => (
        <p key={message}>{message}</p>
      ))}
      {reasons.length === 0 && (
        <p>The net has a mistake. It is marked with !, and listed in the inspector.</p>
      )}
    </div>
  );
}

/** Opens at a node. */
export function Prompt({
  view,
  scene,
  reasons,
}: {
  view: Core;
  scene: Scene;
  reasons: Obstacle[];
}): ReactNode {
  const app = useApp();
  const prompt = useValue(editorAtom, (editor) => editor.prompt);
  const enabled = useValue(playbackAtom, ({ moment }) => moment?.enabled);
  useEffect(() => {
    const onMove = (): void => close(app);
    view.on("viewport", onMove);
    return () => void view.off("viewport", onMove);
  }, [view]);
  const figure = prompt && scene.figures.get(elementKey(prompt.node));
  if (!prompt || !figure) return null;
  const { kind, node } = prompt;
  const [pan, zoom] = [view.pan(), view.zoom()];
  const [width, height] = [figure.width * zoom, figure.height * zoom];
  const [left, top] = [pan.x + figure.x * zoom - width / 2, pan.y + figure.y * zoom - height / 2];
  const titles = {
    rename: `Rename ${node.name}`,
    bindings: `Bindings of ${node.name}`,
    reasons: `What ${node.name} lacks`,
  };
  return (
    <Popover.Root key={kind + figure.id} open onOpenChange={() => close(app)}>
      <Popover.Anchor className="net-anchor" style={{ left, top, width, height }} />
      <Popover.Portal>
        <Popover.Content
          className="floating net-prompt"
          aria-label={titles[kind]}
          sideOffset={8}
          collisionPadding={8}
          onPointerDownOutside={() => view.container()?.focus({ preventScroll: true })}
          onCloseAutoFocus={(event) => {
            event.preventDefault();
            if (document.activeElement === document.body) view.container()?.focus({ preventScroll: true });
          }}
        >
          {kind === "rename" && <NameField node={node} onDone={() => close(app)} />}
          {kind === "bindings" && <Bindings steps={enabled?.get(node.name) ?? []} />}
          {kind === "reasons" && <Reasons name={node.name} reasons={reasons} />}
        </Popover.Content>
      </Popover.Portal>
    </Popover.Root>
  );
}
