import { DropdownMenu } from "radix-ui";
import type { ReactNode } from "react";

export function Menu({
  trigger,
  align = "start",
  children,
}: {
  trigger: ReactNode;
  align?: "start" | "end";
  children: ReactNode;
}): ReactNode {
  return (
    <DropdownMenu.Root modal={false}>
      <DropdownMenu.Trigger asChild>{trigger}</DropdownMenu.Trigger>
      <DropdownMenu.Portal>
        <DropdownMenu.Content className="floating menu" align={align} sideOffset={6} collisionPadding={8}>
          {children}
        </DropdownMenu.Content>
      </DropdownMenu.Portal>
    </DropdownMenu.Root>
  );
}

interface ItemProps {
  icon?: ReactNode;
  label: string;
  hint?: string;
  /** It makes the item a switch. */
  isOn?: boolean;
  onSelect: () => void;
}

export function MenuItem({ icon, label, hint, isOn, onSelect }: ItemProps): ReactNode {
  const asSwitch = isOn === undefined ? {} : { role: "menuitemcheckbox", "aria-checked": isOn };
  return (
    <DropdownMenu.Item className="menu-item" onSelect={onSelect} textValue={label} {...asSwitch}>
      {icon}
      <span className="menu-text">
        {label}
        {hint && <small>{hint}</small>}
      </span>
    </DropdownMenu.Item>
  );
}

export function MenuHeading({ children }: { children: string }): ReactNode {
  return (
    <>
      <DropdownMenu.Separator className="menu-rule" />
      <DropdownMenu.Label className="menu-heading">{children}</DropdownMenu.Label>
    </>
  );
}
