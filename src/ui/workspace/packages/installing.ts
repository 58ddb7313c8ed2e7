import { UserError } from "../../../base/errors";
import { counted, listed } from "../../../base/text/plurals";
import { CATALOGUE_FILE, type Catalogue, fromShelf, packageNameFor } from "../../../packages/catalogue";
import { download, verified } from "../../../packages/download";
import { type Selection, selectPackages } from "../../../packages/in-browser";
import { needsOf } from "../../../packages/needs";
import { describeSize, nameRequiredBy, type Package, pinOf } from "../../../packages/package";
import { resolve, type Sources } from "../../../packages/resolve";
import type { Pin } from "../../../packages/schema";
import { readWheel } from "../../../packages/wheel";
import type { Dropped } from "../../../project/text-file";
import { projectOfWorkspace } from "../../../workspace/project";
import type { App, PagePackages } from "../../kit/app";
import { atomPerApp } from "../../kit/atoms";
import { notify } from "../../kit/messages";
import { runJob, showStatus } from "../jobs";
import { settingsAtom } from "../settings";
import { currentWorkspace, testsPathOf, updateWorkspace } from "../workspace";
import { type Offer, offerAtom } from "./state";

const NAMES_SHOWN = 4;

const catalogueAtom = atomPerApp<Catalogue | undefined>(() => undefined);

function servicesOf({ packages }: App): PagePackages {
  if (!packages) throw new UserError("Packages cannot be installed here.");
  return packages;
}

async function loadCatalogue(app: App): Promise<Catalogue> {
  const known = app.get(catalogueAtom);
  if (known) return known;
  const got = await download(servicesOf(app).locate(CATALOGUE_FILE), "the list of packages");
  if (!got)
    throw new UserError(
      "This site has no list of packages. Whoever hosts it must upload the folder shelf too.",
    );
  const catalogue = JSON.parse(new TextDecoder().decode(got.bytes));
  app.set(catalogueAtom, catalogue);
  return catalogue;
}

async function sourcesOf(app: App): Promise<Sources> {
  const { locate } = servicesOf(app);
  const index = app.get(settingsAtom).packageIndex.trim();
  if (index && !(URL.canParse(index) && /^https?:/.test(index)))
    throw new UserError(
      "The package index in Settings must be an address that starts with https:// or http://.",
    );
  return {
    catalogue: await loadCatalogue(app),
    index: index || undefined,
    newSandbox: app.newSandbox,
    readFromShelf: async ({ file, name, sha256 }, signal) =>
      verified(file, (await download(locate(file), name, signal))?.bytes, sha256),
  };
}

export async function selectionOf(app: App): Promise<Selection> {
  const stored = await servicesOf(app).store.list();
  const workspace = currentWorkspace(app);
  const needs = needsOf(app.parse, projectOfWorkspace(workspace), testsPathOf(workspace));
  return selectPackages(stored, workspace.packages ?? [], needs);
}

/** The workspace names all that it uses, so that a link to it does. */
function pin(app: App, packages: Pin[], isWork: boolean): void {
  const old = currentWorkspace(app).packages ?? [];
  const all = new Map([...old, ...packages].map(({ name, version }) => [name, { name, version }]));
  if ([...all.values()].map(pinOf).join() !== old.map(pinOf).join())
    updateWorkspace(app, { packages: [...all.values()] }, isWork);
}

/** A module that no list knows may be a file of the user's, or a name half typed. It is offered only after a run. */
function offerFor(catalogue: Catalogue, { used, absent, unmet }: Selection): Offer | undefined {
  const known = [...catalogue.shelf, ...catalogue.distribution];
  const lacking = unmet
    .map((module) => packageNameFor(catalogue, module))
    .filter((name) => known.some((each) => each.name === name) && !absent.some((each) => each.name === name));
  const requirements = [...absent.map(pinOf), ...new Set(lacking)];
  if (requirements.length === 0) return undefined;
  const shelved = fromShelf(catalogue, requirements)?.filter(
    ({ name }) => !used.some((each) => each.name === name),
  );
  const needed = new Set(shelved?.flatMap(({ requires }) => requires.map(nameRequiredBy)));
  const main = requirements.filter((each) => !needed.has(nameRequiredBy(each)) || lacking.includes(each));
  const names = listed(
    main.map((each) => each.replace("==", " ")),
    NAMES_SHOWN,
  );
  return {
    requirements,
    names: shelved ? `${names} (${describeSize(shelved)})` : names,
    isFromOutside: !shelved,
  };
}

export async function updateOffer(app: App): Promise<void> {
  const before = currentWorkspace(app);
  const selection = await selectionOf(app);
  const isLacking = selection.absent.length + selection.unmet.length > 0;
  const catalogue = isLacking ? await loadCatalogue(app) : undefined;
  // A later change has its own look.
  if (currentWorkspace(app).files !== before.files) return;
  pin(app, selection.used, false);
  app.set(offerAtom, catalogue && offerFor(catalogue, selection));
}

export async function nameFor(app: App, module: string): Promise<string> {
  return loadCatalogue(app).then(
    (catalogue) => packageNameFor(catalogue, module),
    () => module,
  );
}

/** Nothing changes until every package has arrived. */
function installing(
  app: App,
  find: (installed: Package[], signal: AbortSignal) => Promise<Package[]>,
): Promise<void> {
  return runJob(app, { owner: "paths", status: "Finding the packages" }, async (signal) => {
    const { store } = servicesOf(app);
    const { used } = await selectionOf(app);
    const found = await find(used, signal);
    const added = found.filter((each) => !used.includes(each));
    const wheels: [Package, Uint8Array][] = [];
    for (const [index, each] of added.entries()) {
      showStatus(app, `Fetching ${each.name}: ${index + 1} of ${added.length}`);
      const wheel = await each.read();
      wheels.push([{ ...each, size: wheel.length }, wheel]);
    }
    signal.throwIfAborted();
    const saved = await Promise.all(wheels.map((each) => store.put(...each)));
    pin(app, found, true);
    await updateOffer(app).catch(() => app.set(offerAtom, undefined));
    const names = listed(
      added.map(({ name, version }) => `${name} ${version}`),
      NAMES_SHOWN,
    );
    const until = saved.every(Boolean)
      ? ""
      : " This browser could not store them, so they last until the tab closes.";
    notify(
      app,
      added.length > 0
        ? `Installed ${names}.${until}`
        : `${counted(found.length, "package")} already installed.`,
    );
  });
}

export function install(app: App, requirements: string[]): Promise<void> {
  return installing(app, async (installed, signal) =>
    resolve(await sourcesOf(app), requirements, { installed, signal }),
  );
}

/** What they need is fetched too. */
export function installWheels(app: App, files: Dropped[]): Promise<void> {
  return installing(app, async (used, signal) => {
    const wheels = files.map(({ path, bytes }) => readWheel(path, bytes));
    const installed = [...wheels, ...used.filter(({ name }) => !wheels.some((each) => each.name === name))];
    const alsoNeeded = wheels.flatMap(({ requires }) => requires);
    const needed =
      alsoNeeded.length > 0 ? await resolve(await sourcesOf(app), [], { installed, alsoNeeded, signal }) : [];
    return [...new Set([...wheels, ...needed])];
  });
}

/** It goes from the browser too, or the workspace would take it up again. */
export async function uninstall(app: App, removed: Pin): Promise<void> {
  await servicesOf(app).store.remove(removed);
  const rest = currentWorkspace(app).packages?.filter(({ name }) => name !== removed.name);
  updateWorkspace(app, { packages: rest?.length ? rest : undefined }, true);
}
