import XMLBuilder from "fast-xml-builder";
import { escapeXml } from "./text/escapes";

/**
 * Writes an object as indented XML. A key that starts with `$` is an attribute, `#text` is the element's own text,
 * an array repeats its element, and what is undefined is left out. All values go through `escapeValue`.
 */
export function writeXml(document: object, escapeValue = escapeXml): string {
  const process = (_: string, value: unknown): string => escapeValue(String(value));
  return new XMLBuilder({
    format: true,
    ignoreAttributes: false,
    attributeNamePrefix: "$",
    suppressEmptyNode: true,
    suppressBooleanAttributes: false,
    processEntities: false,
    tagValueProcessor: process,
    attributeValueProcessor: process,
  }).build(document);
}
