import "./sharing.css";
import { Check, Copy, Download, TriangleAlert } from "lucide-react";
import { type ReactNode, useEffect, useMemo, useState } from "react";
import { SAFE_LINK_LENGTH, toFragment } from "../../workspace/link";
import { type Room, USUAL_ROOM, withRoom } from "../../workspace/room";
import type { Workspace } from "../../workspace/schema";
import { SiteField } from "../shell/SettingsDialog";
import { copyText, downloadWorkspace } from "../shell/transfer";
import { useRoom } from "../state/room";
import { useSettings } from "../state/settings";
import { RoomOptions } from "./RoomOptions";
import { isPrivateAddress } from "./share";

export function Warning({ children }: { children: ReactNode }): ReactNode {
  return (
    <p className="callout">
      <TriangleAlert /> <span>{children}</span>
    </p>
  );
}

/** The public address from Settings, or else the page's own. */
export function useSite(): string {
  const setting = useSettings(({ site }) => site.trim());
  return withRoom(
    /^https?:\/\//.test(setting) && URL.canParse(setting) ? setting : location.href,
    USUAL_ROOM,
  );
}

export function LinkRow({ link, copiesAtOnce }: { link: string; copiesAtOnce: boolean }): ReactNode {
  const [copied, setCopied] = useState<string>();
  useEffect(() => {
    if (copiesAtOnce) void copyText(link).then((done) => done && setCopied(link));
  }, [link, copiesAtOnce]);
  return (
    <div className="link-row">
      <input aria-label="Link" readOnly value={link} onFocus={({ target }) => target.select()} />
      <button
        type="button"
        className="button"
        onClick={() => void copyText(link).then((done) => done && setCopied(link))}
      >
        {copied === link ? <Check /> : <Copy />} {copied === link ? "Copied" : "Copy"}
      </button>
    </div>
  );
}

interface LinkPanelProps {
  shared: Workspace;
  /** The fragment that names it, if it is an example or a lesson just as it came. */
  short?: string;
  /** What the link holds, in words. */
  holds: string;
  children?: ReactNode;
}

export function LinkPanel({ shared, short, holds, children }: LinkPanelProps): ReactNode {
  const site = useSite();
  // A presenter's link is for the audience, whose screens are no projector.
  const [room, setRoom] = useState<Room>(() =>
    useRoom.getState().present ? USUAL_ROOM : useRoom.getState(),
  );
  const fragment = useMemo(() => short ?? toFragment(shared), [shared, short]);
  const link = withRoom(site, room) + fragment;
  return (
    <>
      <LinkRow link={link} copiesAtOnce />
      <p className="aside">
        {link.length.toLocaleString("en")} characters.{" "}
        {short
          ? "Nothing has been changed, so the link needs only the name."
          : `The link holds ${holds} itself; nothing is uploaded, and it has no key.`}
      </p>
      {children}
      {link.length > SAFE_LINK_LENGTH && (
        <Warning>Chat and mail programs may cut a link this long. The workspace file is safer.</Warning>
      )}
      <button type="button" className="button" onClick={() => downloadWorkspace(shared)}>
        <Download /> Download the workspace file
      </button>
      <RoomOptions link={link} room={room} onChange={(change) => setRoom({ ...room, ...change })} />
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
