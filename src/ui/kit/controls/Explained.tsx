import { Tooltip } from "radix-ui";
import { type ReactElement, type ReactNode, useRef, useState } from "react";

interface ExplainedProps {
  meaning: ReactNode;
  /** A press does nothing else, so it shows the meaning too. */
  isTerm?: boolean;
  children: ReactElement;
}

/** Says what a control means when it is pointed at, focused or touched. A `title` would reach only the pointer. */
export function Explained({ meaning, isTerm, children }: ExplainedProps): ReactNode {
  const [isOpen, setOpen] = useState(false);
  const isTouched = useRef(false);
  return (
    <Tooltip.Provider delayDuration={isTerm ? 100 : 500} disableHoverableContent>
      <Tooltip.Root open={isOpen} onOpenChange={setOpen}>
        <Tooltip.Trigger
          asChild
          onPointerDown={({ pointerType }) => {
            isTouched.current = pointerType === "touch";
          }}
          onClick={(event) => {
            if (!isTerm && !isTouched.current) return;
            // Radix would close it.
            event.preventDefault();
            setOpen(true);
          }}
        >
          {children}
        </Tooltip.Trigger>
        <Tooltip.Portal>
          <Tooltip.Content className="floating meaning" side="bottom" sideOffset={6} collisionPadding={8}>
            {meaning}
          </Tooltip.Content>
        </Tooltip.Portal>
      </Tooltip.Root>
    </Tooltip.Provider>
  );
}

/** A word of the field, in running text. */
export function Term({ meaning, children }: { meaning: ReactNode; children: ReactNode }): ReactNode {
  return (
    <Explained meaning={meaning} isTerm>
      <button type="button" className="explained-term">
        {children}
      </button>
    </Explained>
  );
}
