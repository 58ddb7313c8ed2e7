import { describeProject } from "../../../project/project";
import THREAD_HARNESS from "../../../python/pathwise/races/thread_harness.py?raw";
import PREEMPTION from "../../../python/pathwise/threads/preemption.py?raw";
import PRIMITIVES from "../../../python/pathwise/threads/primitives.py?raw";
import SCHEDULER from "../../../python/pathwise/threads/scheduler.py?raw";
import SITES from "../../../python/pathwise/threads/sites.py?raw";
import { endingsFor } from "../../oracle/allowed";
import type { ApiModel } from "../../scenarios/model";
import { eventOf, type Scenario, type Schedule } from "../../scenarios/scenario";
import { switchesIn } from "../../scenarios/switches";
import { testNameOf } from "../../search/findings";
import type { JudgedRun, SubjectBinding } from "../../search/types";
import { performing } from "../tasks/export";
import { literal, pytestFile } from "../tasks/pytest-file";

/** The same steps as `playing.py` takes. */
function scheduleLines(scenario: Scenario, schedule: Schedule): string[] {
  return schedule.flatMap(({ event: id, gap }, at) => {
    const event = eventOf(scenario, id);
    const after = event.awaits.length > 0 ? [`run.after(${literal(event.awaits)})`] : [];
    return [...(at === 0 ? [] : gap === "idle" ? ["run.idle()"] : after), performing(event, true)];
  });
}

function packagesOf({ files }: SubjectBinding): string[] {
  const sources = files.filter(({ path }) => path.endsWith(".py"));
  return [...new Set(sources.map(({ path }) => describeProject(files, path).module.replace(/\..*/, "")))];
}

/** A pytest file that forces the schedule on real threads. It needs only Python 3.12 or later, and the subject. */
export function exportTest(
  model: ApiModel,
  binding: SubjectBinding,
  run: JudgedRun,
  name = testNameOf(model, run),
): string {
  const switches = switchesIn(run.trace).map(
    ({ thread, at, visit, to }) =>
      `        Switch(thread=${literal(thread)}, at=${literal(at)}, visit=${visit}, to=${literal(to)}),`,
  );
  return pytestFile(model, binding, run, {
    scenario: [
      "def scenario(run, adapter):",
      '"""Each call gets a thread, which is named by its number. Those between two waits run together."""',
      ...scheduleLines(run.scenario, run.schedule),
    ].join("\n    "),
    endings: endingsFor(model, run, true),
    test: (contract) => [
      `def ${name}():`,
      "    # A thread runs until it waits, but for these. If `to` then meets a lock, the other goes on.",
      "    switches = [",
      ...switches,
      "    ]",
      "    check_threads(",
      "        globals(),",
      `        ${literal(packagesOf(binding))},`,
      "        switches,",
      ...contract,
      "    )",
    ],
    harness: [SCHEDULER, PRIMITIVES, SITES, PREEMPTION, THREAD_HARNESS],
  });
}
