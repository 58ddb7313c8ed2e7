export * from "../../kit/editor/decorations";
