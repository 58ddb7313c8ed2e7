/** Takes each net of a folder through its text, and writes it as PNML into another. */
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { readNetFile } from "../../src/nets/file";
import { NetError } from "../../src/nets/net";
import { writePnml } from "../../src/nets/pnml/write";
import { printNet } from "../../src/nets/text/print";

const [folder, out] = process.argv.slice(2);
if (!folder || !out) {
  console.error("Usage: tsx bench/nets/export.ts FOLDER OUT");
  process.exit(2);
}

for (const file of readdirSync(folder).filter((name) => name.endsWith(".pnml")))
  try {
    const text = printNet(readNetFile(file, readFileSync(join(folder, file))).net.source);
    writeFileSync(join(out, file), writePnml(readNetFile("a.net", Buffer.from(text)).net.source).text);
  } catch (error) {
    if (!(error instanceof NetError)) throw error;
    console.log(`refused ${file}: ${error.message}`);
  }
