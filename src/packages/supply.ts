import type { Project } from "../project/project";
import type { Supplied } from "../runtime/site";
import { isNamedBy, type Need, topOf } from "./needs";
import { BUILT_IN, type Package } from "./package";

/** Plugins that need processes or signals, or that only report. Their options are passed over. */
const UNFIT_PLUGINS = /^pytest-(cov|xdist|forked|timeout|sugar|html|metadata|random[\w-]*|socket)$/;

export function isUsedPlugin(project: Project, { name, isPlugin }: Package): boolean {
  return isPlugin === true && !UNFIT_PLUGINS.test(name) && isNamedBy(project, name);
}

/** The packages as a request gets them, with the modules of theirs that it is known to import. */
export function supplied(packages: Package[], needs: Need[]): Supplied {
  const usable = packages.filter(({ name }) => !BUILT_IN.includes(name));
  const provided = new Set(usable.flatMap(({ imports }) => imports));
  return {
    wheels: usable.map((each) => ({
      name: each.name,
      id: `${each.name}-${each.version}-${each.sha256?.slice(0, 12) ?? "installed"}`.replace(
        /[^\w.+-]/g,
        "_",
      ),
      read: () => each.read(),
    })),
    modules: [...new Set(needs.map(({ module }) => module).filter((module) => provided.has(topOf(module))))],
  };
}
