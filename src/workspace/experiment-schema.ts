export { experimentSchema } from "../llm/records";
