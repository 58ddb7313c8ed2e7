import type { ReactNode } from "react";
import { encode } from "uqr";
import { Modal } from "../../kit/controls/Modal";

const LONGEST_TO_TYPE = 100;

export function QrDialog({ link, onClose }: { link: string; onClose: () => void }): ReactNode {
  const { size, data } = encode(link, { ecc: "M", border: 4 });
  const modules = data.flatMap((row, y) =>
    row.flatMap((isDark, x) => (isDark ? [`M${x} ${y}h1v1h-1z`] : [])),
  );
  return (
    <Modal title="Scan to open" onClose={onClose}>
      {/* Scanners want dark on light, whatever the theme. */}
      <svg
        className="qr"
        viewBox={`0 0 ${size} ${size}`}
        role="img"
        aria-label="QR code"
        shapeRendering="crispEdges"
      >
        <rect width={size} height={size} fill="#fff" />
        <path d={modules.join("")} fill="#000" />
      </svg>
      {link.length <= LONGEST_TO_TYPE && <code className="qr-link">{link}</code>}
    </Modal>
  );
}
