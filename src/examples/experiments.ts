export { EXPERIMENT_EXAMPLES } from "./catalogue";
