import { newWorkspace, type Workspace } from "../workspace/schema";

const SOURCES = import.meta.glob<string>("./paths/*.py", { query: "?raw", import: "default", eager: true });

/** Something that ships with the page, for a menu and for a short link. */
export interface Entry {
  /** As it stands in a link, so it never changes. */
  name: string;
  title: string;
  shows: string;
  load: () => Promise<Workspace>;
}

export interface Example {
  title: string;
  shows: string;
  file: string;
  focal: string;
}

export const FIRST_EXAMPLE: Example = {
  title: "The triangle problem",
  shows: "One path for each answer",
  file: "triangles.py",
  focal: "classify",
};

export const EXAMPLES: Example[] = [
  FIRST_EXAMPLE,
  {
    title: "Shipping cost",
    shows: "Path explosion, and what minimising saves",
    file: "shipping.py",
    focal: "shipping_cost",
  },
  {
    title: "Leap years",
    shows: "Decisions hidden in and, or and if-else",
    file: "leap_years.py",
    focal: "is_leap",
  },
  { title: "Binary search", shows: "A loop with two ways out", file: "searching.py", focal: "binary_search" },
  {
    title: "Primes",
    shows: "Nested loops, break, else and a generator",
    file: "primes.py",
    focal: "primes_below",
  },
  {
    title: "Durations",
    shows: "Exceptions, caught and raised",
    file: "durations.py",
    focal: "parse_duration",
  },
  {
    title: "Robot commands",
    shows: "match, with patterns and a guard",
    file: "robot.py",
    focal: "interpret",
  },
  {
    title: "Ticket prices",
    shows: "A path that no input can follow",
    file: "tickets.py",
    focal: "ticket_price",
  },
  { title: "Final grade", shows: "A bug that no path shows", file: "marks.py", focal: "final_grade" },
  { title: "Vending machine", shows: "A class with state", file: "vending.py", focal: "VendingMachine.buy" },
];

export function exampleWorkspace({ file, focal }: Example): Workspace {
  return newWorkspace([{ path: file, text: SOURCES[`./paths/${file}`] ?? "" }], file, focal);
}
