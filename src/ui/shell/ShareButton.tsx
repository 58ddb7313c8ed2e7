import { Check, Copy, Download, Link2, TriangleAlert } from "lucide-react";
import { Popover } from "radix-ui";
import { type ReactNode, useEffect, useMemo, useState } from "react";
import { SAFE_LINK_LENGTH, toLink } from "../../workspace/link";
import type { Workspace } from "../../workspace/schema";
import { useSettings } from "../state/settings";
import { SiteField } from "./SettingsDialog";
import { isPrivateAddress, narrowedWorkspace, wholeWorkspace } from "./share";
import { copyText, downloadWorkspace } from "./transfer";

function Warning({ children }: { children: ReactNode }): ReactNode {
  return (
    <p className="callout">
      <TriangleAlert /> <span>{children}</span>
    </p>
  );
}

function useShared(isNarrowed: boolean): { shared: Workspace; note?: string } {
  const [whole] = useState(wholeWorkspace);
  const [narrowed, setNarrowed] = useState<Workspace | Error>();
  useEffect(() => {
    if (!isNarrowed) return;
    const job = new AbortController();
    narrowedWorkspace(job.signal).then(
      setNarrowed,
      (error: Error) => job.signal.aborted || setNarrowed(error),
    );
    return () => job.abort();
  }, [isNarrowed]);
  if (!isNarrowed) return { shared: whole };
  if (narrowed instanceof Error)
    return { shared: whole, note: `The tests do not run with less, so all is kept. ${narrowed.message}` };
  return narrowed ? { shared: narrowed } : { shared: whole, note: "Running the tests on what is left…" };
}

function SharePanel(): ReactNode {
  const [isNarrowed, setNarrowed] = useState(false);
  const [copied, setCopied] = useState<string>();
  const { shared, note } = useShared(isNarrowed);
  const setting = useSettings(({ site }) => site.trim());
  const site = /^https?:\/\//.test(setting) && URL.canParse(setting) ? setting : location.href;
  const link = useMemo(() => toLink(shared, site), [shared, site]);
  const copy = (): void => void copyText(link).then((done) => done && setCopied(link));
  useEffect(copy, [link]);

  return (
    <>
      <div className="link-row">
        <input aria-label="Link" readOnly value={link} onFocus={({ target }) => target.select()} />
        <button type="button" className="button" onClick={copy}>
          {copied === link ? <Check /> : <Copy />} {copied === link ? "Copied" : "Copy"}
        </button>
      </div>
      <p className="aside">
        {link.length.toLocaleString("en")} characters. The link holds the files
        {shared.results ? ", tests and results" : " and tests"} itself; nothing is uploaded, and it has no
        key.
      </p>
      <label className="check">
        <input type="checkbox" checked={isNarrowed} onChange={({ target }) => setNarrowed(target.checked)} />
        Leave out what {shared.function ?? "this file"} does not need
      </label>
      {note && <p className="aside">{note}</p>}
      {link.length > SAFE_LINK_LENGTH && (
        <Warning>Chat and mail programs may cut a link this long. The workspace file is safer.</Warning>
      )}
      <button type="button" className="button" onClick={() => downloadWorkspace(shared)}>
        <Download /> Download the workspace file
      </button>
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

export function ShareButton(): ReactNode {
  return (
    <Popover.Root>
      <Popover.Trigger className="button">
        <Link2 /> Share
      </Popover.Trigger>
      <Popover.Portal>
        <Popover.Content
          className="floating share"
          aria-label="Sharing"
          align="end"
          sideOffset={8}
          collisionPadding={8}
        >
          <SharePanel />
        </Popover.Content>
      </Popover.Portal>
    </Popover.Root>
  );
}
