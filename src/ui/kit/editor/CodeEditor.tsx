export { loadEditor } from "../../paths/state/first-graph";
