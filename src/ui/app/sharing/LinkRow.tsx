export { LinkRow } from "../../workspace/sharing/LinkRow";
