import { canonicalName, type PackageInfo, withRequirements } from "./package";

export interface Listed extends PackageInfo {
  file: string;
}

/** The packages that are known without asking an index. The build writes it beside the shelf. */
export interface Catalogue {
  shelf: Listed[];
  /** Pyodide's own, and the address that its files are under. */
  distribution: Listed[];
  distributionUrl: string;
}

export const CATALOGUE_FILE = "catalogue.json";

/** Modules that neither list has, and whose package goes by another name. */
const OTHER_NAMES: Record<string, string> = {
  box: "python-box",
  docx: "python-docx",
  dotenv: "python-dotenv",
  git: "gitpython",
  jose: "python-jose",
  jwt: "pyjwt",
  magic: "python-magic",
  multipart: "python-multipart",
  pkg_resources: "setuptools",
  pptx: "python-pptx",
  serial: "pyserial",
  slugify: "python-slugify",
  stdnum: "python-stdnum",
};

/** The name to install for a top-level module. */
export function packageNameFor({ shelf, distribution }: Catalogue, module: string): string {
  const providers = [...shelf, ...distribution].filter(({ imports }) => imports.includes(module));
  const listed = providers.find(({ name }) => name === canonicalName(module)) ?? providers[0];
  return (
    listed?.name ?? (Object.hasOwn(OTHER_NAMES, module) ? `${OTHER_NAMES[module]}` : canonicalName(module))
  );
}

/** The named packages with all that they need, if the shelf has each: by its name alone, or in the version named. */
export function fromShelf({ shelf }: Catalogue, requirements: string[]): Listed[] | undefined {
  const find = (name: string): Listed | undefined => shelf.find((each) => each.name === name);
  const named = requirements.flatMap((requirement) => {
    const [name = "", version] = requirement.split("==");
    const listed = find(canonicalName(name));
    return listed && (version ?? listed.version) === listed.version ? listed : [];
  });
  return named.length === requirements.length ? withRequirements(named, find) : undefined;
}
