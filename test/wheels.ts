import { strToU8, zipSync } from "fflate";
import { type Running, startServer } from "../e2e/support/servers";
import { hashOf } from "../src/packages/wheel";

export interface MadeWheel {
  file: string;
  bytes: Uint8Array;
  /** What an index says of it, if that is not the truth. */
  sha256?: string;
}

/** A package's files as pip lays them out. Without any, it has one module of its own name, which has its version. */
export function packageFiles(
  pin: string,
  requires: string[] = [],
  files?: Record<string, string>,
): Record<string, string> {
  const [name = "", version] = pin.split("==");
  const about = `${name}-${version}.dist-info`;
  const metadata = ["Metadata-Version: 2.1", `Name: ${name}`, `Version: ${version}`, "Provides-Extra: all"];
  const all = {
    ...(files ?? { [`${name}/__init__.py`]: `VERSION = "${version}"\n` }),
    [`${about}/METADATA`]: [...metadata, ...requires.map((each) => `Requires-Dist: ${each}`), ""].join("\n"),
  };
  return {
    ...all,
    [`${about}/RECORD`]: Object.keys(all)
      .map((path) => `${path},,\n`)
      .join(""),
  };
}

export function wheelOf(
  pin: string,
  requires?: string[],
  files?: Record<string, string>,
  tags = "py3-none-any",
): MadeWheel {
  const entries = Object.entries(packageFiles(pin, requires, files)).map(([path, text]) => [
    path,
    strToU8(text),
  ]);
  return { file: `${pin.replace("==", "-")}-${tags}.whl`, bytes: zipSync(Object.fromEntries(entries)) };
}

/** A package index on loopback, in the simple API's HTML. `asked` has the path of each request. */
export async function startIndex(wheels: MadeWheel[]): Promise<Running & { asked: string[] }> {
  const asked: string[] = [];
  const running = await startServer(({ url = "" }, response) => {
    asked.push(url);
    response.setHeader("access-control-allow-origin", "*").setHeader("access-control-allow-headers", "*");
    const wheel = wheels.find(({ file }) => url === `/files/${file}`);
    const links = wheels
      .filter(({ file }) => url === `/simple/${file.split("-")[0]}/`)
      .map(
        ({ file, bytes, sha256 }) =>
          `<a href="../../files/${file}#sha256=${sha256 ?? hashOf(bytes)}">${file}</a>`,
      );
    if (wheel) response.end(wheel.bytes);
    else
      response.writeHead(links.length > 0 ? 200 : 404, { "content-type": "text/html" }).end(links.join("\n"));
  });
  return { ...running, asked };
}
