import "./sharing.css";
import { Download } from "lucide-react";
import { type ReactNode, useMemo, useState } from "react";
import { SAFE_LINK_LENGTH, toFragment } from "../../workspace/link";
import { type Room, USUAL_ROOM, withRoom } from "../../workspace/room";
import type { Workspace } from "../../workspace/schema";
import { Warning } from "../controls/Warning";
import { downloadWorkspace } from "../shell/transfer";
import { useRoom } from "../state/room";
import { LinkRow } from "./LinkRow";
import { RoomOptions } from "./RoomOptions";
import { isPrivateAddress, SiteField, useSite } from "./site";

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
