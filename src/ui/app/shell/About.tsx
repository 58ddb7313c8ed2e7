import { type ReactNode, useEffect, useState } from "react";
import { version } from "../../../../package.json";
import { useValue } from "../../kit/app";
import { Modal } from "../../kit/controls/Modal";
import { type OfflineState, offlineAtom, pageRelease } from "../offline/offline";

const LICENCES = "licenses.md";

const OFFLINE: Record<OfflineState, string> = {
  impossible: "It cannot be kept for use offline here. That takes a tab of its own, https, and storage.",
  "not yet": "It is being saved for use offline.",
  failed: "It could not be saved for use offline. The connection broke, or storage is full or blocked.",
  "all but the prover": "It works offline, except for proofs of infeasible paths, until Z3 has been fetched.",
  all: "It works offline.",
};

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
  const cached = useValue(offlineAtom, (offline) => offline.cached);
  const release = pageRelease();
  const [showsLicences, setShowsLicences] = useState(false);
  return (
    <>
      <h3>About</h3>
      <p className="aside">
        Pathwise {version}
        {release && `, build ${release.slice(0, 7)}`}. {OFFLINE[cached]}{" "}
        <button type="button" className="text-link" onClick={() => setShowsLicences(true)}>
          Licences
        </button>
      </p>
      {showsLicences && <LicencesDialog onClose={() => setShowsLicences(false)} />}
    </>
  );
}
