export { PaneToggles } from "../../workspace/sharing/PaneToggles";
