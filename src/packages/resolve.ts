// Turns requirements into packages. micropip chooses the versions, and this side does all the fetching.

import { strFromU8, zipSync } from "fflate";
import { UserError } from "../base/errors";
import type { Requests } from "../runtime/protocol";
import type { Sandbox } from "../runtime/sandbox";
import type { Supply } from "../runtime/site";
import { type Catalogue, fromShelf, type Listed } from "./catalogue";
import { download, verified } from "./download";
import { BUILT_IN, nameRequiredBy, type Package, type PackageInfo, pinOf } from "./package";
import { supplied } from "./supply";
import { listWheel, readWheel } from "./wheel";

export interface Sources {
  catalogue: Catalogue;
  readFromShelf(listed: Listed, signal?: AbortSignal): Promise<Uint8Array>;
  /** A Python in which no code of the user's has run, since its answers say what is to be fetched. */
  newSandbox(supply: Supply): Sandbox;
  /** In the place of PyPI. */
  index?: string;
}

export interface ResolveOptions {
  /** They stay as they are, so a requirement that rules one out is a conflict. */
  installed?: Package[];
  /** Requirements from a wheel's own metadata, which may have markers. */
  alsoNeeded?: string[];
  /** Whether to leave out what the named packages need. */
  isAlone?: boolean;
  signal?: AbortSignal;
}

const REQUIREMENT = /^[A-Za-z0-9][\w.-]*(\[[\w.,\s-]*\])?\s*(([<>=!~]=|[<>])\s*[\w.*+!-]+\s*,?\s*)*$/;

function shelved(sources: Sources, listed: Listed, signal?: AbortSignal): Package {
  return { ...listed, read: () => sources.readFromShelf(listed, signal) };
}

export function shelfOf(sources: Sources): Package[] {
  return sources.catalogue.shelf.map((listed) => shelved(sources, listed));
}

function distributed({ catalogue }: Sources, listed: Listed, signal?: AbortSignal): Package {
  const { file, name, sha256 } = listed;
  const read = async (): Promise<Uint8Array> =>
    verified(file, (await download(catalogue.distributionUrl + file, name, signal))?.bytes, sha256);
  return { ...listed, read };
}

async function withMicropip(
  sources: Sources,
  requirements: string[],
  options: ResolveOptions,
): Promise<Package[]> {
  const { installed = [], isAlone = false, signal } = options;
  const { shelf, distribution } = sources.catalogue;
  const known = [
    ...installed,
    ...shelf.map((each) => shelved(sources, each, signal)),
    ...distribution.map((each) => distributed(sources, each, signal)),
  ];
  const brief = ({ name, version, requires }: PackageInfo) => ({ name, version, requires });
  const request: Requests["resolve"] = {
    ...{ requirements, isAlone, index: sources.index ?? null, fetched: [] },
    ...{ known: known.map(brief), fixed: installed.length, builtIn: BUILT_IN },
  };
  const wheels = new Map<string, Uint8Array>();
  const fetchOne = async ({ url, name }: { url: string; name: string }) => {
    const got = await download(url, name, signal);
    if (!got) return { url, contentType: "", base64: null };
    const isWheel = new URL(url).pathname.endsWith(".whl");
    if (isWheel) wheels.set(url, got.bytes);
    // micropip reads only a wheel's metadata.
    const bytes = isWheel ? zipSync(listWheel(name, got.bytes)[1]) : got.bytes;
    return { url, contentType: got.contentType, base64: btoa(strFromU8(bytes, true)) };
  };

  const sandbox = sources.newSandbox(async () =>
    supplied(
      shelfOf(sources).filter(({ name }) => name === "micropip"),
      [],
    ),
  );
  try {
    for (;;) {
      const { problem, wanted, chosen } = await sandbox.request("resolve", request, { signal });
      if (problem) throw new UserError(problem);
      if (wanted.length === 0)
        return chosen.flatMap((each) =>
          "place" in each
            ? (known[each.place] ?? [])
            : readWheel(each.file, verified(each.file, wheels.get(each.url), each.sha256 ?? undefined)),
        );
      request.fetched = await Promise.all(wanted.map(fetchOne));
    }
  } finally {
    sandbox.close();
  }
}

/** The packages that meet the requirements, with those that they need. Only the shelf is asked, if it is enough. */
export async function resolve(
  sources: Sources,
  given: string[],
  options: ResolveOptions = {},
): Promise<Package[]> {
  const { installed = [], alsoNeeded = [], isAlone, signal } = options;
  const requirements = given.map((each) => each.trim());
  const odd = requirements.find((each) => !REQUIREMENT.test(each));
  if (odd !== undefined)
    throw new UserError(`"${odd}" is not a package's name. Give one such as numpy, or attrs==25.3.0.`);
  const listed = fromShelf(sources.catalogue, requirements);
  const clashes = (one: Listed): boolean =>
    installed.some((each) => each.name === one.name && pinOf(each) !== pinOf(one));
  if (!listed || listed.some(clashes) || alsoNeeded.length > 0)
    return withMicropip(sources, [...requirements, ...alsoNeeded], options);
  return listed
    .filter(({ name }) => !isAlone || requirements.map(nameRequiredBy).includes(name))
    .map((one) => installed.find(({ name }) => name === one.name) ?? shelved(sources, one, signal));
}
