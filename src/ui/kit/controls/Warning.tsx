import { TriangleAlert } from "lucide-react";
import type { ReactNode } from "react";

export function Warning({ children }: { children: ReactNode }): ReactNode {
  return (
    <p className="callout" data-tone="unknown">
      <TriangleAlert /> <span>{children}</span>
    </p>
  );
}
