import "./sharing.css";
import { Download } from "lucide-react";
import { type ReactNode, useMemo, useState } from "react";
import { DEFAULT_DISPLAY, type Display, withDisplay } from "../../../workspace/links/display";
import { SAFE_LINK_LENGTH, toFragment } from "../../../workspace/links/link";
import type { Workspace } from "../../../workspace/schema";
import { useApp } from "../../kit/app";
import { Button } from "../../kit/controls/Button";
import { Warning } from "../../kit/controls/Warning";
import { downloadWorkspace } from "../../kit/transfer";
import { displayAtom } from "../display";
import { DisplayOptions } from "./DisplayOptions";
import { LinkContents } from "./LinkContents";
import { LinkRow } from "./LinkRow";
import { isPrivateAddress, SiteField, useSite } from "./site";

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
