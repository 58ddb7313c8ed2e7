const PATH_CRITERIA = ["minimal", "basis", "all"] as const;
export type PathCriterion = (typeof PATH_CRITERIA)[number];

export const CRITERION_FAMILIES = {
  Paths: PATH_CRITERIA,
  "Graph coverage": ["node", "edge", "edge-pair", "prime"],
  "Data flow": ["all-defs", "all-uses", "all-du-paths"],
  Logic: ["predicate", "clause", "combinatorial", "gacc", "cacc", "racc", "mcdc"],
} as const;

export const CRITERIA = Object.values(CRITERION_FAMILIES).flat();
export type Criterion = (typeof CRITERIA)[number];

/** Whether the criterion's requirements are whole paths. The others ask for parts of paths. */
export function picksPaths(criterion: Criterion): criterion is PathCriterion {
  return PATH_CRITERIA.some((each) => each === criterion);
}

export type LogicCriterion = (typeof CRITERION_FAMILIES.Logic)[number];

/** Whether it is about the operands of decisions, so that its graph is always split. */
export function isLogic(criterion: Criterion): criterion is LogicCriterion {
  return CRITERION_FAMILIES.Logic.some((each) => each === criterion);
}

export const CRITERION_WORDS: Record<Criterion, { name: string; meaning: string }> = {
  minimal: {
    name: "Minimal",
    meaning: "Tests that follow these take every branch. Pick one to see it in the code.",
  },
  basis: {
    name: "Basis",
    meaning: "McCabe's basis: as many paths as the complexity, of which every other path is a combination.",
  },
  all: { name: "All", meaning: "Every path, turning each loop at most once." },
  node: { name: "Node", meaning: "Visit every node of the graph." },
  edge: { name: "Edge", meaning: "Take every edge, or arrow, of the graph." },
  "edge-pair": { name: "Edge pair", meaning: "Take every two edges that can follow each other." },
  prime: {
    name: "Prime path",
    meaning: "Tour every path that repeats no node, save to close a loop, and is part of no longer one.",
  },
  "all-defs": { name: "All defs", meaning: "Carry each definition of a variable to one of its uses." },
  "all-uses": { name: "All uses", meaning: "Carry each definition of a variable to every use it can reach." },
  "all-du-paths": {
    name: "All du-paths",
    meaning: "Carry each definition to each of its uses by every route that repeats no node.",
  },
  predicate: { name: "Predicate", meaning: "Make each decision true, and false." },
  clause: { name: "Clause", meaning: "Make each condition of a decision true, and false." },
  combinatorial: {
    name: "Combinatorial",
    meaning: "Give each decision's conditions every combination of values.",
  },
  gacc: {
    name: "GACC",
    meaning:
      "General active clause coverage: make each condition true, and false, while it decides its decision.",
  },
  cacc: {
    name: "CACC",
    meaning:
      "Correlated active clause coverage: have each condition make its decision true, and false. The others may change.",
  },
  racc: {
    name: "RACC",
    meaning:
      "Restricted active clause coverage: have each condition make its decision true, and false, with the others unchanged.",
  },
  mcdc: {
    name: "MC/DC",
    meaning: "Modified condition/decision coverage: show that each condition can change the decision alone.",
  },
};
