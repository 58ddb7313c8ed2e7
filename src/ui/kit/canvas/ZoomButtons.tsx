import { Maximize, Minus, Plus } from "lucide-react";
import type { ReactNode } from "react";
import { IconButton } from "../controls/Button";

interface ZoomButtonsProps {
  fitLabel: string;
  onZoom: (factor: number) => void;
  onFit: () => void;
}

export function ZoomButtons({ fitLabel, onZoom, onFit }: ZoomButtonsProps): ReactNode {
  return (
    <div className="zoom-buttons">
      <IconButton label="Zoom in" onClick={() => onZoom(1.25)}>
        <Plus />
      </IconButton>
      <IconButton label="Zoom out" onClick={() => onZoom(0.8)}>
        <Minus />
      </IconButton>
      <IconButton label={fitLabel} onClick={onFit}>
        <Maximize />
      </IconButton>
    </div>
  );
}
