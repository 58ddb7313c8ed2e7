export { LinkContents } from "../../workspace/sharing/LinkContents";
