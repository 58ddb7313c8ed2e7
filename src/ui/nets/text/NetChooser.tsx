import type { ReactNode } from "react";
import { netTitle } from "../../../races/net-document";
import { useApp, useValue } from "../../kit/app";
import { shallowAtom } from "../../kit/atoms";
import { Select } from "../../kit/controls/Select";
import { netsAtom, openDocument } from "../state/documents";

const titlesAtom = shallowAtom((get) => get(netsAtom).documents.map(netTitle));

/** The open net's title, which is a list if the workspace has others. */
export function NetChooser(): ReactNode {
  const app = useApp();
  const titles = useValue(titlesAtom);
  const open = useValue(netsAtom, (nets) => nets.open);
  if (titles.length === 1) return <h2 className="net-title clipped">{titles[0]}</h2>;
  return (
    <Select
      aria-label="Open net"
      value={open}
      options={[...titles.keys()]}
      labelOf={(index) => titles[index] ?? ""}
      onChange={(index) => openDocument(app, index)}
    />
  );
}
