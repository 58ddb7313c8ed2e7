// One search, in a process of its own so that it starts cold and its peak memory is its own.

import { readFileSync } from "node:fs";
import { readNetFile } from "../../src/nets/file";
import { explore } from "../../src/nets/search/search";

const [file = ""] = process.argv.slice(2);
const { net } = readNetFile(file, readFileSync(file));
const start = performance.now();
const { states, edges, complete } = explore(net, { graphStates: 0 });
const seconds = (performance.now() - start) / 1000;
console.log(JSON.stringify({ states, edges, complete, seconds, kilobytes: process.resourceUsage().maxRSS }));
