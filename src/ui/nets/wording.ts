export { describeTokens } from "../../nets/marking";
