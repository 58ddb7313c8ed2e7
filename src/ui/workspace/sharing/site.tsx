import type { ReactNode } from "react";
import { DEFAULT_DISPLAY, withDisplay } from "../../../workspace/links/display";
import { useApp, useValue } from "../../kit/app";
import { Field } from "../../kit/controls/Field";
import { settingsAtom } from "../settings";

export function isPrivateAddress({ hostname, protocol }: URL): boolean {
  return protocol === "file:" || /^(localhost|.*\.localhost|127\.[\d.]+|\[::1\]|0\.0\.0\.0)$/.test(hostname);
}

/** The public address from Settings, or else the page's own. */
export function useSite(): string {
  const setting = useValue(settingsAtom, ({ site }) => site.trim());
  return withDisplay(
    /^https?:\/\//.test(setting) && URL.canParse(setting) ? setting : location.href,
    DEFAULT_DISPLAY,
  );
}

export function SiteField(): ReactNode {
  const app = useApp();
  const site = useValue(settingsAtom, (settings) => settings.site);
  return (
    <Field
      label="Public address of Pathwise"
      type="url"
      placeholder="https://example.org/pathwise/"
      hint="Where your links should open, if not here."
      value={site}
      onChange={(value) => app.update(settingsAtom, { site: value })}
    />
  );
}
