export { LinkPanel } from "../../workspace/sharing/LinkPanel";
