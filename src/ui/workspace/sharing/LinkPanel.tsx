import "./sharing.css";
import { Download, QrCode } from "lucide-react";
import { lazy, type ReactNode, Suspense, useMemo, useState } from "react";
import { DEFAULT_DISPLAY, type Display, withDisplay } from "../../../workspace/links/display";
import { SAFE_LINK_LENGTH, toFragment } from "../../../workspace/links/link";
import type { Workspace } from "../../../workspace/schema";
import { useApp } from "../../kit/app";
import { Button } from "../../kit/controls/Button";
import { Check } from "../../kit/controls/Check";
import { Select } from "../../kit/controls/Select";
import { Warning } from "../../kit/controls/Warning";
import { downloadWorkspace } from "../../kit/transfer";
import { displayAtom } from "../display";
import { LinkContents } from "./LinkContents";
import { LinkRow } from "./LinkRow";
import { type DisplayProps, PaneToggles } from "./PaneToggles";
import { isPrivateAddress, SiteField, useSite } from "./site";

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

function DisplayOptions({ link, display, onChange }: DisplayProps & { link: string }): ReactNode {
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

interface LinkPanelProps {
  shared: Workspace;
  /** The fragment that names it, if it is an example or a lesson just as it came. */
  short?: string;
  /** Shown in place of the link until that is ready. */
  waiting?: ReactNode;
  children?: ReactNode;
}

export function LinkPanel({ shared, short, waiting, children }: LinkPanelProps): ReactNode {
  const app = useApp();
  const site = useSite();
  // A presenter's link is for the audience, whose screens are no projector.
  const [display, setDisplay] = useState<Display>(() =>
    app.get(displayAtom).present ? DEFAULT_DISPLAY : app.get(displayAtom),
  );
  const fragment = useMemo(() => short ?? toFragment(shared), [shared, short]);
  const link = withDisplay(site, display) + fragment;
  return (
    <>
      {short ? (
        <p>Nothing has been changed, so the link holds only a name.</p>
      ) : (
        <LinkContents shared={shared} />
      )}
      {waiting || (
        <>
          <LinkRow link={link} />
          <p className="aside">{link.length.toLocaleString("en")} characters. Nothing is uploaded.</p>
        </>
      )}
      {children}
      {link.length > SAFE_LINK_LENGTH && (
        <Warning>Chat and mail programs may cut a link this long. The workspace file is safer.</Warning>
      )}
      <Button disabled={Boolean(waiting)} onClick={() => downloadWorkspace(shared)}>
        <Download /> Download the workspace file
      </Button>
      {!waiting && (
        <DisplayOptions
          link={link}
          display={display}
          onChange={(change) => setDisplay({ ...display, ...change })}
        />
      )}
      {isPrivateAddress(new URL(site)) && (
        <Warning>
          This link points at your own computer, so others cannot open it. Send the file, or give a public
          address.
        </Warning>
      )}
      {isPrivateAddress(new URL(location.href)) && <SiteField />}
    </>
  );
}
