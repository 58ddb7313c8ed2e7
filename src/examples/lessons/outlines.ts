import type { Task } from "../../classroom/schema";
import { starterFor } from "../../classroom/task";
import { type ExerciseWorkspace, openTask } from "../../workspace/exercises/exercise";
import durations from "../paths/durations.py?raw";
import tickets from "../paths/tickets.py?raw";
import { FROM_DESCRIPTIONS, MEND_A_RACE, ON_OWN_CODE } from "./beyond-paths";
import { file, type Outline, question } from "./outline";

const DURATIONS = {
  source: "durations.py",
  function: "parse_duration",
  files: [{ path: "durations.py", text: durations }],
};

const TO_SEARCH = { lockedSource: false, hideGenerators: false };
const LIBRARY = { source: "library.py", function: "late_fee", starter: file("test_library.py") };
const GREETINGS = { source: "greetings.py", function: "greet" };
const PARCELS = { source: "parcels.py", function: "postage", criterion: "basis" } as const;
const MUSEUM = {
  source: "museum.py",
  function: "admission",
  criterion: "all",
  // The example's code, without its hint, and under the names that hand-ins import.
  files: [
    { path: "museum.py", text: tickets.replace("ticket_price", "admission").replace(/^ *""".*\n/m, "") },
  ],
} satisfies Partial<Task>;
const MUSEUM_INFEASIBLE = ["path 0-1-2-3-4-5-8", "path 0-1-2-3-4-6-7-8", "path 0-1-2-4-6-7-8"];
const ON_A_NET = { source: "task.py", hideAnswers: true };
const BOX_OFFICE = { path: "box_office.py", text: file("box_office.py") };
const [TAKING, PAYING] = ["        self.free -= 1\n", "        await self._take_payment()\n"];

// Hand-ins name tasks and goals by their places, so new ones go at the end.
const OUTLINES = {
  ...FROM_DESCRIPTIONS,
  ...ON_OWN_CODE,
  paths: [
    {
      ...LIBRARY,
      title: "Follow one path",
      criterion: "all",
      goals: [{ kind: "follow", points: 2, criterion: "all", key: "path 0-1-3-5-6" }],
      hints: [
        "`not (days <= 0)` means `days > 0`. Rewrite each condition like that, and see what is left.",
        "The borrower must be an adult, and more than 30 days late.",
        "Add `def test_fee_is_capped():` with `assert late_fee(45, is_child=False) == 1000`.",
      ],
    },
    {
      ...LIBRARY,
      title: "Follow them all",
      criterion: "all",
      goals: [
        question(
          "Which path does `late_fee(45, is_child=True)` follow?",
          [
            "The one that returns `1000`",
            "`days > 30` holds, but does the call get as far as that decision?",
          ],
          "The one that returns `10 * days`",
          ["Both of them", "One call follows one path: the first `return` ends it."],
        ),
        { kind: "criterion", points: 4, criterion: "all", waived: [] },
      ],
      hints: [
        "There are four `return`s, and one path to each.",
        "After a run, the list marks each path that is missed.",
      ],
    },
  ],
  branches: [
    {
      ...GREETINGS,
      title: "Every line",
      criterion: "node",
      goals: [{ kind: "criterion", points: 2, criterion: "node", waived: [] }],
      hints: ["Make both conditions true in the same call."],
    },
    {
      ...GREETINGS,
      title: "Every branch",
      criterion: "edge",
      starter: file("test_greetings.py"),
      goals: [
        { kind: "criterion", points: 2, criterion: "edge", waived: [] },
        question(
          "Which of these holds for any function with no dead code?",
          [
            "Full line coverage gives full branch coverage",
            "The test that you started with is a counterexample.",
          ],
          "Full branch coverage gives full line coverage",
          [
            "Full branch coverage follows every path",
            "`greet` has four paths, and two tests can take all its edges.",
          ],
        ),
      ],
      hints: [
        "Point at a half-filled mark: it says which way the decision never went.",
        "One more test can do it.",
      ],
    },
  ],
  basis: [
    {
      ...PARCELS,
      title: "Count the paths",
      hideAnswers: true,
      goals: [
        question(
          "How many paths does `postage` have?",
          ["4", "There are three decisions. Each can go either way, whatever the others did."],
          ["6", "The choices multiply, and do not add."],
          "8",
        ),
        { kind: "complexity", points: 1 },
        { kind: "list", points: 4, criterion: "basis" },
      ],
      hints: [
        "The complexity is the number of decisions, plus one.",
        "Start with the path on which every condition is false. Then make just one of them true, each in turn.",
      ],
    },
    {
      ...PARCELS,
      title: "Test a basis",
      goals: [{ kind: "criterion", points: 4, criterion: "basis", waived: [] }],
      hints: ["Begin with `postage(100, abroad=False, tracked=False)`, and change one argument at a time."],
    },
  ],
  infeasible: [
    {
      ...MUSEUM,
      title: "Find them",
      hideAnswers: true,
      goals: [
        { kind: "infeasible", points: 3, criterion: "all", keys: MUSEUM_INFEASIBLE },
        question(
          "Which infeasible paths reveal a bug?",
          [
            "The one with both discounts",
            "Nobody is both under 16 and at least 65, and nobody meant them to be.",
          ],
          "Those through `price = 0`",
          [
            "None: infeasible paths never run, so they do no harm",
            "What does a visitor of 90 pay? What was meant?",
          ],
        ),
      ],
      hints: [
        "Draw each condition as a stretch of the number line.",
        "An `elif` is reached only if the `if` was false.",
      ],
    },
    {
      ...MUSEUM,
      title: "Test the rest",
      hideGenerators: false,
      goals: [{ kind: "criterion", points: 3, criterion: "all", waived: MUSEUM_INFEASIBLE }],
      hints: ["A child, an adult and a pensioner."],
    },
  ],
  loops: [
    {
      title: "On a graph",
      source: "loop.edges",
      criterion: "prime",
      hideAnswers: true,
      goals: [
        { kind: "list", points: 4, criterion: "prime" },
        { kind: "tour", points: 3, criterion: "prime" },
      ],
      hints: [
        "From each node, extend every simple path until it cannot grow. Then strike out those that lie within others.",
        "A cycle is prime once for each node that it can start from: `2 3 2` and `3 2 3` are different.",
        "There are nine: five cycles, two from the entry, and two more that end at the exit.",
      ],
    },
    {
      title: "In code",
      source: "readings.py",
      function: "count_frosts",
      criterion: "prime",
      goals: [{ kind: "criterion", points: 4, criterion: "prime", waived: [] }],
      hints: ["Do not forget the empty list.", "Which prime path needs two frosts in a row?"],
    },
  ],
  flow: [
    {
      title: "Du-paths",
      source: "sum.edges",
      criterion: "all-du-paths",
      hideAnswers: true,
      goals: [
        { kind: "list", points: 3, criterion: "all-du-paths" },
        { kind: "tour", points: 2, criterion: "all-uses" },
      ],
      hints: [
        "Two start at node 1, and two at node 3.",
        "From node 1 to node 5, a path through node 3 loses the value.",
      ],
    },
    {
      title: "All uses",
      source: "bills.py",
      function: "bill",
      criterion: "all-uses",
      goals: [{ kind: "criterion", points: 3, criterion: "all-uses", waived: [] }],
      hints: ["There are two rates, and two lines that use one."],
    },
  ],
  logic: [
    {
      title: "Active clauses",
      source: "entry.py",
      function: "may_enter",
      hideAnswers: true,
      goals: [
        { kind: "rows", points: 3, predicate: "a and (b or c)", logic: "racc" },
        {
          kind: "several",
          points: 1,
          question: "In which of these rows is `b` active?",
          options: [
            { text: "TTF", isRight: true },
            { text: "TTT", hint: "With `c` true, the `or` is true whatever `b` is." },
            { text: "TFF", isRight: true, hint: "A clause can be active while it is false." },
            { text: "FTF", hint: "With `a` false, nothing else matters." },
          ],
        },
      ],
      hints: [
        "`b` decides only if `a` is true and `c` is false. That gives you two rows.",
        "One row can be in several pairs.",
      ],
    },
    {
      title: "MC/DC",
      source: "entry.py",
      function: "may_enter",
      criterion: "mcdc",
      goals: [{ kind: "criterion", points: 3, criterion: "mcdc", waived: [] }],
      hints: ["The four rows of the last task will do."],
    },
  ],
  mutants: [
    {
      title: "Kill the survivors",
      source: "exams.py",
      function: "outcome",
      criterion: "edge",
      starter: file("test_exams.py"),
      goals: [
        { kind: "mutation", points: 5, percent: 100, waived: [] },
        question(
          "A mutant survives, though a test runs its line. What may be the cause?",
          ["Only that no input tells it from the original", 'That is one cause. What of `!= "fail"`?'],
          [
            "Only that the assertions are too weak",
            "That is one cause. Does `mark = 10` tell `<` from `<=`?",
          ],
          "Either: the input must make it go wrong, and an assertion must notice",
        ),
      ],
      hints: [
        "A changed comparison shows only at its boundary. Test on both sides of 40 and of 70.",
        '`!= "fail"` passes for `"merit"` and for `None` too.',
        "No test is of a resit.",
      ],
    },
  ],
  prompts: [
    {
      ...DURATIONS,
      title: "Without them",
      starter: file("test_durations_whole.py"),
      goals: [
        question(
          "The test fails. How many of the four paths does it follow before that?",
          "One",
          ["Two", '`"90s"` and `"2h"` differ, but does any decision go another way for them?'],
          ["All four, since it has eight assertions", "A test ends at its first failing assertion."],
        ),
        question(
          'Why might the model expect 120 for `"2h"`?',
          ["The function has a bug", "Two hours are 7,200 seconds."],
          "The prompt did not show it `SECONDS`, so it had to guess",
        ),
      ],
      hints: [
        "The Test results list says which path each test followed.",
        "In the recorded run, open the baseline's prompt for `parse_duration`.",
      ],
    },
    {
      ...DURATIONS,
      title: "With them",
      starter: file("test_durations_by_path.py"),
      goals: [
        question(
          "Which of the model's tests passes, and yet misses the path that it was asked for?",
          ["The test of path 1", "The empty string is just what path 1 needs."],
          "The test of path 2",
          ["The test of path 4", "That one strays too, but it fails, so anyone would notice."],
        ),
        { kind: "criterion", points: 4, criterion: "minimal", waived: [] },
      ],
      hints: [
        "Pick a test in the results, to see the decision at which it left its path and the values there.",
        "Path 2 needs a number with an unknown unit, and `pytest.raises`. Path 4 needs no number at all.",
      ],
    },
    {
      ...DURATIONS,
      title: "On sixteen functions",
      goals: [
        question(
          "The paper found that path prompts with context raise line coverage. Does this run?",
          ["Yes: `symprompt` has the higher Correct@1", "That counts tests that pass. Look at Line."],
          "No: `symprompt` covers fewer lines than `baseline`",
        ),
        question(
          "`symprompt` covers nothing of `Docstring.returns`. Why?",
          ["Its paths are infeasible", "The solver covers every branch of it."],
          "The first test has a mistake, and each later prompt shows that test, so the model copies it",
          ["The replies were cut short", "Each has a whole test. Read why it failed."],
        ),
        question(
          "`context` has a little more branch coverage than `baseline`. What follows?",
          ["Context helps this model", "Compare the gap with the intervals under the two figures."],
          [
            "Context makes no difference",
            "A run that cannot tell two things apart has not shown them equal.",
          ],
          "Sixteen functions are too few to tell",
        ),
      ],
      hints: ["Under **Each suite**, choose a figure to read the prompts and replies behind it."],
    },
  ],
  races: [
    {
      ...ON_A_NET,
      title: "In a model",
      net: { text: file("last-seat.net") },
      goals: [
        { kind: "reach", points: 2, condition: "sold == 2" },
        question(
          "Which change would remove the race?",
          ["Look a second time, just before taking", "Both can look twice before either takes."],
          "Look and take in one transition",
          ["Start with two seats", "What if a third buyer comes?"],
        ),
      ],
      hints: [
        "Once Ann has taken the seat, Bob cannot look. Go back to the start, and let him look sooner.",
        "Fire both `looks` before either `takes`.",
      ],
    },
    {
      ...ON_A_NET,
      title: "In code",
      net: {
        text: file("box-office.net"),
        races: { adapter: file("box_office_adapter.py"), files: [BOX_OFFICE] },
      },
      goals: [
        {
          kind: "expose",
          points: 3,
          name: "More seats are sold than there are",
          path: BOX_OFFICE.path,
          text: BOX_OFFICE.text.replace(TAKING + PAYING, PAYING + TAKING),
          isHidden: false,
          within: 3,
        },
        question(
          "There is only one thread. How can two bookings get in each other's way?",
          ["`self.free -= 1` can be cut in half", "Another task runs only where this one says `await`."],
          ["`refund` is not `async`", "The shortest failing run has no refund in it."],
          "Another task can run at the `await` between the check and the subtraction",
        ),
      ],
      hints: [
        "With two seats, two bookings both succeed in any order. Which call must the class refuse?",
        "Fire `book`, `book` and `turn_away`. Then read the failure in the Races tab.",
      ],
    },
  ],
  threads: [
    {
      ...TO_SEARCH,
      title: "A lost update",
      source: "visits.py",
      function: "VisitCounter.visit",
      goals: [
        question(
          "Two threads each call `visit(1)` once. Which counts can they leave?",
          ["Only 2", "What if both read `self.visits` before either writes it?"],
          "1 or 2",
          ["0, 1 or 2", "The last write always adds 1 to something."],
        ),
        question(
          "Which lines must a lock hold together?",
          ["Only the write, on line 10", "Both threads could still read the same value first."],
          ["Lines 9 and 10, each in a `with` of its own", "Another thread can run between the two blocks."],
          "Lines 9 and 10, in one `with`",
        ),
      ],
      hints: [
        "In the failure, look at which value each thread has read by the time that the first one writes.",
      ],
    },
    {
      ...TO_SEARCH,
      title: "Check, then act",
      source: "seats.py",
      function: "Flight.book",
      goals: [
        question(
          "One seat is free, and two threads call `book`. What can `free` be afterwards?",
          ["Only 0", "The lock is given up between the check and the subtraction."],
          ["0 or 1", "The first thread to check always finds room."],
          "0 or -1",
        ),
        question(
          "Which change mends it?",
          "Check `self.free` inside the `with` that subtracts",
          [
            "Call `_has_room` inside that `with`",
            "A `Lock` cannot be taken twice, even by its holder: that would hang.",
          ],
          ["Call `_has_room` twice", "Both threads can check twice before either subtracts."],
        ),
      ],
      hints: ["Step through the failure, and watch who holds the lock when the second thread checks."],
    },
    {
      ...TO_SEARCH,
      title: "Lock order",
      source: "transfers.py",
      function: "Account.transfer",
      goals: [
        question(
          "Which two calls can deadlock?",
          ["`a.transfer(b, 1)` twice", "The second waits for the lock of `a`, and holds nothing meanwhile."],
          "`a.transfer(b, 1)` and `b.transfer(a, 1)`",
        ),
        question(
          "Which change rules a deadlock out?",
          [
            "Use an `RLock`",
            "That lets one thread take its own lock again. Here the holder is another thread.",
          ],
          ["Take `other._lock` first", "The two calls still take the locks in opposite orders."],
          "Always take the two locks in the same order, such as by `id`",
        ),
      ],
      hints: ["The failure's sentence says which lock each thread holds, and which it waits for."],
    },
    MEND_A_RACE,
  ],
} satisfies Record<string, Outline[]>;

export function lessonWorkspace(name: keyof typeof OUTLINES, id: string, title: string): ExerciseWorkspace {
  const tasks = OUTLINES[name].map((outline: Outline, index): Task => {
    const files = [{ path: outline.source, text: file(outline.source) }];
    return {
      id: `${index + 1}`,
      text: file(`${name}-${index + 1}.md`),
      files,
      criterion: "minimal",
      split: false,
      starter: starterFor(files, outline.source, outline.function),
      lockedSource: true,
      hideGenerators: true,
      hideAnswers: false,
      ...outline,
      goals: outline.goals.map((goal, position) => ({ ...goal, id: `${position + 1}` })),
    };
  });
  return openTask({ id, title, tasks, current: 0, work: {}, isPractice: true }, 0);
}
