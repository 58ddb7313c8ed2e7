export { differingStretch } from "./stretch";
