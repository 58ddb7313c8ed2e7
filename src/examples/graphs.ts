export { GRAPH_EXAMPLES } from "./catalogue";
