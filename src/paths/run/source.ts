export { tryAnalysis, tryBareAnalysis } from "../analysis";
export { describeProblem } from "../syntax/causes";
export { requireValid } from "./validity";
