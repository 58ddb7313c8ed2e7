import type { ReactNode } from "react";
import { OutputBox } from "./OutputBox";

/** How to get a verdict, until there is one. */
export function CargoSteps(): ReactNode {
  return (
    <section className="scroll race-steps" aria-label="Testing Rust">
      <div>
        <h2>Rust runs on your machine, and is judged here</h2>
        <ol>
          <li>
            Press <b>Download project</b>.
          </li>
          <li>
            Unpack it, and run <code>cargo run &gt; runs.txt</code> there.
          </li>
          <li>Open that file here, or paste what it holds.</li>
        </ol>
        <p className="aside">
          For a deeper search, use <code>pathwise net test</code>.
        </p>
      </div>
      <OutputBox />
    </section>
  );
}
