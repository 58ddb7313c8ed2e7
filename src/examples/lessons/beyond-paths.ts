import { HIDDEN_BODY } from "../../classroom/modes";
import { file, type Outline } from "./outline";

// The lessons in which students test code that they do not see, or write code themselves.

/** In these files, each function has a docstring of one line. */
function blackBox(source: string, name: string): Omit<Outline, "title" | "goals" | "hints"> {
  const text = file(source).replace(/^( +)(""".*\n)(?:\1.*\n)+/gm, `$1$2$1${HIDDEN_BODY}\n`);
  const files = [{ path: source, text }];
  return { source, function: name, files, mode: "black-box", hiddenSource: file(source), hideAnswers: true };
}

/** Each fault is its name, a piece of the source, and what takes that piece's place. */
function faultsIn(
  source: string,
  ...faults: [string, string, string][]
): Pick<Outline, "faults" | "showsFaults"> {
  return {
    showsFaults: true,
    faults: faults.map(([name, right, wrong]) => ({ name, text: file(source).replace(right, wrong) })),
  };
}

function ownCode(source: string, name: string, first: string): Omit<Outline, "title" | "goals" | "hints"> {
  const files = [{ path: source, text: file(first) }];
  return { source, function: name, files, mode: "code", hiddenSource: file(source), lockedSource: false };
}

const PARTITIONS = `a negative stay: minutes < 0
no stay at all: minutes == 0
the longest free stay: minutes == 30
the shortest stay that costs: minutes == 31
three hours: minutes == 180
just over three hours: minutes == 181`;

const TABLE = `speed == "collect" | T F F F F F
speed == "express" | - T T F F F
is_member          | - T F T F F
total >= 50        | - - - - T F`;

const FACTORS = `speed in ["standard", "express", "collect"]
is_member in [True, False]
total >= 50 in [True, False]`;

export const FROM_DESCRIPTIONS = {
  partitions: [
    {
      ...blackBox("parking.py", "parking_fee"),
      ...faultsIn(
        "parking.py",
        ["It charges too early", "<= 30", "< 30"],
        ["It lets a long stay off", "<= 180", "<= 181"],
        ["It refuses a stay that it should not", "< 0", "<= 0"],
      ),
      title: "A car park",
      starter: "import pytest\n\nfrom parking import parking_fee\n\n\n",
      goals: [
        { kind: "partitions", points: 3, partitions: PARTITIONS, waived: [] },
        { kind: "faults", points: 2 },
        {
          kind: "input",
          points: 1,
          question: "Give the longest stay that costs 200 pence.",
          condition: "result == 200 and parking_fee(minutes + 1) > 200",
          example: "180",
        },
      ],
      hints: [
        "There are four partitions, and so three boundaries.",
        "For the exception, use `with pytest.raises(ValueError):`.",
      ],
    },
  ],
  tables: [
    {
      ...blackBox("delivery.py", "delivery"),
      title: "A decision table",
      goals: [{ kind: "table", points: 3, table: TABLE, waived: [] }],
      hints: ["Collecting needs one rule, express two, and standard delivery three."],
    },
    {
      ...blackBox("delivery.py", "delivery"),
      title: "Every pair",
      goals: [
        {
          kind: "number",
          points: 1,
          question: "How many pairs of values are there to cover?",
          answer: "16",
          tolerance: "",
        },
        { kind: "pairs", points: 3, factors: FACTORS, waived: [] },
      ],
      hints: [
        "Take the factors two at a time, and multiply their numbers of values.",
        "Give each speed two calls that differ in both other factors.",
      ],
    },
  ],
  states: [
    {
      ...blackBox("turnstile.py", "Turnstile.coin"),
      title: "Every transition",
      goals: [{ kind: "transitions", points: 4, net: file("turnstile.net"), waived: [] }],
      hints: [
        "One test can walk through all four.",
        "The transitions that change nothing are the easiest to forget.",
      ],
    },
  ],
  properties: [
    {
      ...faultsIn(
        "ranking.py",
        ["It drops ties", "sorted(scores", "sorted(set(scores)"],
        ["It drops a score", "sorted(scores", "sorted(scores[1:]"],
        ["It puts the lowest first", ", reverse=True", ""],
      ),
      title: "Say what always holds",
      source: "ranking.py",
      function: "ranked",
      starter: file("test_ranking.py"),
      goals: [{ kind: "property", points: 3 }],
      hints: [
        "The result must have the same scores, each as often.",
        "Compare `collections.Counter` of the two lists.",
      ],
    },
  ],
  doubles: [
    {
      ...faultsIn(
        "reminders.py",
        ["It writes to everyone", "in late:", "in days_left:"],
        ["It swaps the name and the words", 'name, "Your book is overdue."', '"Your book is overdue.", name'],
        ["It writes a day early", "days < 0", "days <= 0"],
      ),
      title: "Check the calls",
      source: "reminders.py",
      function: "remind",
      starter: file("test_reminders.py"),
      goals: [{ kind: "doubles", points: 3 }],
      hints: ["Keep the mock in a variable: `send = Mock()`.", "Add a borrower whose book is due today."],
    },
  ],
} satisfies Record<string, Outline[]>;

export const ON_OWN_CODE = {
  bugs: [
    {
      ...ownCode("streaks.py", "longest_streak", "streaks_buggy.py"),
      title: "Show it, then mend it",
      goals: [
        { kind: "regression", points: 2 },
        { kind: "model", points: 2, assume: "", resultsOnly: false },
      ],
      hints: ["When is `best` brought up to date?", "Try a list that ends in a win."],
    },
    {
      ...ownCode("volume.py", "turned", "volume_tangled.py"),
      title: "Refactor",
      goals: [{ kind: "model", points: 3, assume: "", resultsOnly: false, complexity: 1 }],
      hints: ["`min` and `max` can keep a number within limits."],
    },
  ],
} satisfies Record<string, Outline[]>;

export const MEND_A_RACE: Outline = {
  ...ownCode("dispenser.py", "Dispenser.take", "dispenser.py"),
  hiddenSource: file("dispenser.py").replace(/( +await.*\n)(.*\n)/, "$2$1"),
  hideGenerators: false,
  title: "Mend one",
  goals: [{ kind: "mend", points: 3, make: "" }],
  hints: ["Another task can run only at the `await`. What has been read by then, and what written?"],
};
