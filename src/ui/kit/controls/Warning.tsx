import { TriangleAlert } from "lucide-react";
import type { ReactNode } from "react";

export function Warning({ children }: { children: ReactNode }): ReactNode {
  return (
    <p className="callout">
      <TriangleAlert /> <span>{children}</span>
    </p>
  );
}
