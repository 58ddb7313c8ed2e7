export { SiteField, useSite } from "../../workspace/sharing/site";
