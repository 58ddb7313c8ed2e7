import { Popover } from "radix-ui";
import type { ReactNode } from "react";

interface PopupProps {
  trigger: ReactNode;
  label: string;
  className: string;
  children: ReactNode;
}

/** A panel that opens under its button, and leaves the rest of the page in use. */
export function Popup({ trigger, label, className, children }: PopupProps): ReactNode {
  return (
    <Popover.Root>
      <Popover.Trigger asChild>{trigger}</Popover.Trigger>
      <Popover.Portal>
        <Popover.Content
          className={`floating ${className}`}
          aria-label={label}
          align="end"
          sideOffset={8}
          collisionPadding={8}
        >
          {children}
        </Popover.Content>
      </Popover.Portal>
    </Popover.Root>
  );
}
