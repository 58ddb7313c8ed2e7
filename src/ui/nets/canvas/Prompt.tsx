import type { Core } from "cytoscape";
import { Popover } from "radix-ui";
import { type ReactNode, useCallback, useEffect } from "react";
import { describeStep, elementKey, type Step } from "../../../nets/net";
import { useApp, useValue } from "../../kit/app";
import { shallowAtom } from "../../kit/atoms";
import type { Scene } from "../drawing/figures";
import { NameField } from "../inspector/fields";
import { promptAtom } from "../state/editor";
import { MAX_BINDINGS, momentAtom, reasonsAgainst } from "../state/playback";
import { fireStep } from "../state/playing";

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

/** What the transition lacks, while the prompt is about that. */
export const reasonsAtom = shallowAtom((get) => {
  const [moment, prompt] = [get(momentAtom), get(promptAtom)];
  return moment && prompt?.kind === "reasons" ? reasonsAgainst(moment, prompt.node.name) : [];
});

function Reasons({ name }: { name: string }): ReactNode {
  const reasons = useValue(reasonsAtom);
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

/** A popover at a node, as `promptAtom` describes it. */
export function Prompt({ view, scene }: { view: Core; scene: Scene }): ReactNode {
  const app = useApp();
  const prompt = useValue(promptAtom);
  const enabled = useValue(momentAtom)?.enabled;
  const close = useCallback(() => app.set(promptAtom, undefined), []);
  useEffect(() => {
    view.on("viewport", close);
    return () => void view.off("viewport", close);
  }, [view, close]);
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
    <Popover.Root key={kind + figure.id} open onOpenChange={close}>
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
          {kind === "rename" && <NameField node={node} onDone={close} />}
          {kind === "bindings" && <Bindings steps={enabled?.get(node.name) ?? []} />}
          {kind === "reasons" && <Reasons name={node.name} />}
        </Popover.Content>
      </Popover.Portal>
    </Popover.Root>
  );
}
