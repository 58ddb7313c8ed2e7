import { currentWorkspace, updateWorkspace } from "../state/workspace";

const STARTER = `# One edge a line. The graph starts at the first name,
# and ends at the nodes that have no successor.
1 2
2 3
3 2
2 4
`;

/** Adds an edge list beside the other files, and opens it. */
export function addBareGraph(): void {
  const { files } = currentWorkspace();
  let source = "graph.edges";
  for (let number = 2; files.some(({ path }) => path === source); number++) source = `graph_${number}.edges`;
  updateWorkspace({
    files: [...files, { path: source, text: STARTER }],
    source,
    function: undefined,
    selection: undefined,
  });
}
