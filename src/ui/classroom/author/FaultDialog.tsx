import type { ReactNode } from "react";
import { Modal } from "../../controls/Modal";

interface FaultDialogProps {
  path: string;
  text: string;
  onChange: (text: string) => void;
  onClose: () => void;
  /** Fields that stand above the code. */
  children?: ReactNode;
}

export function FaultDialog({ path, text, onChange, onClose, children }: FaultDialogProps): ReactNode {
  return (
    <Modal title="A faulty version" isWide onClose={onClose}>
      {children}
      <label className="field">
        {path}, with the fault
        <textarea
          className="code"
          rows={18}
          wrap="off"
          spellCheck={false}
          value={text}
          onChange={({ target }) => onChange(target.value)}
        />
      </label>
      <button type="button" className="button primary" onClick={onClose}>
        Done
      </button>
    </Modal>
  );
}
