import { QrCode } from "lucide-react";
import { lazy, type ReactNode, Suspense, useState } from "react";
import { DEFAULT_DISPLAY, type Display } from "../../../workspace/links/display";
import { Button } from "../../kit/controls/Button";
import { Check } from "../../kit/controls/Check";
import { Select } from "../../kit/controls/Select";
import { type DisplayProps, PaneToggles } from "./PaneToggles";

const QrDialog = lazy(async () => ({ default: (await import("./QrDialog")).QrDialog }));

/** A longer link makes a code too fine to scan from a projector. */
const LONGEST_FOR_QR = 700;

const MODES: Record<string, Partial<Display>> = {
  "The usual page": DEFAULT_DISPLAY,
  "A presentation": { present: true, embed: false },
  "An embed": { present: false, embed: true, reveal: undefined },
};

function frameFor(link: string): string {
  const src = link.replaceAll("&", "&amp;").replaceAll('"', "&quot;");
  return `<iframe src="${src}" title="Pathwise" width="100%" height="640" allow="clipboard-write"></iframe>`;
}

export function DisplayOptions({ link, display, onChange }: DisplayProps & { link: string }): ReactNode {
  const [showsQr, setShowsQr] = useState(false);
  const mode = Object.keys(MODES)[display.embed ? 2 : Number(display.present)];
  const fitsQr = link.length <= LONGEST_FOR_QR;
  return (
    <>
      <div className="link-row">
        <Select
          label="Opens as"
          isInline
          options={Object.keys(MODES)}
          value={mode}
          onChange={(name) => onChange(MODES[name] ?? {})}
        />
        <span className="spacer" />
        {fitsQr ? (
          <Button onClick={() => setShowsQr(true)}>
            <QrCode /> QR code
          </Button>
        ) : (
          <small>Too long for a QR code</small>
        )}
      </div>
      {(display.present || display.embed) && <PaneToggles display={display} onChange={onChange} />}
      {display.present && (
        <Check
          isOn={display.reveal !== undefined}
          onChange={(isOn) => onChange({ reveal: isOn ? 0 : undefined })}
        >
          Reveal the paths one by one
        </Check>
      )}
      {display.embed && (
        <label className="field">
          HTML for a course page
          <textarea
            className="code"
            readOnly
            rows={3}
            value={frameFor(link)}
            onFocus={({ target }) => target.select()}
          />
        </label>
      )}
      <Suspense>{showsQr && fitsQr && <QrDialog link={link} onClose={() => setShowsQr(false)} />}</Suspense>
    </>
  );
}
