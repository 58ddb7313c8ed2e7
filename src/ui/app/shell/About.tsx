import { type ReactNode, useEffect, useState } from "react";
import { version } from "../../../../package.json";
import { Modal } from "../../kit/controls/Modal";
import { OfflineCopy } from "../offline/OfflineCopy";
import { pageRelease } from "../offline/offline";

const LICENCES = "licenses.md";

/** Shown here and not linked to, since many hosts offer a Markdown file as a download. */
function LicencesDialog({ onClose }: { onClose: () => void }): ReactNode {
  const [text, setText] = useState("Loading…");
  useEffect(() => {
    fetch(LICENCES)
      .then((response) => (response.ok ? response.text() : Promise.reject()))
      .then(setText, () => setText(`${LICENCES} could not be loaded. Check the connection and try again.`));
  }, []);
  return (
    <Modal title="Licences" isWide onClose={onClose}>
      <pre>{text}</pre>
    </Modal>
  );
}

export function About(): ReactNode {
  const release = pageRelease();
  const [showsLicences, setShowsLicences] = useState(false);
  return (
    <>
      <h3>Offline</h3>
      <OfflineCopy />
      <h3>About</h3>
      <p className="aside">
        Pathwise {version}
        {release && `, build ${release.slice(0, 7)}`}.{" "}
        <button type="button" className="text-link" onClick={() => setShowsLicences(true)}>
          Licences
        </button>
      </p>
      {showsLicences && <LicencesDialog onClose={() => setShowsLicences(false)} />}
    </>
  );
}
