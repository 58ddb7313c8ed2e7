import { z } from "zod/mini";

type Shape = z.core.JSONSchema.JSONSchema;
/** A kind of object that stands in several places has the same `id` in each. */
type Field = { id: string; path: string };

/** All the shape's fields or, given a value, those that it has. */
function fieldsOf(shape: Shape, path: string, value?: { is: unknown }): Field[] {
  const data = Object(value?.is);
  return ((shape.oneOf ?? shape.anyOf ?? [shape]) as Shape[]).flatMap((option) => {
    const { properties = {} } = option;
    const kind = (properties.kind as Shape | undefined)?.const;
    if (value && kind !== undefined && kind !== data.kind) return [];
    const at = kind === undefined ? path : `${path}(${kind})`;
    const named = Object.entries(properties)
      .filter(([key]) => !value || data[key] !== undefined)
      .flatMap(([key, inner]) => [
        { id: `${kind} ${Object.keys(properties)} ${key}`, path: `${at}.${key}` },
        ...fieldsOf(inner as Shape, `${at}.${key}`, value && { is: data[key] }),
      ]);
    const item = option.items ?? option.additionalProperties;
    if (typeof item !== "object") return named;
    const items = value ? Object.values(data).map((is) => ({ is })) : [undefined];
    return [...named, ...items.flatMap((each) => fieldsOf(item as Shape, at, each))];
  });
}

/** The fields of the schema that none of the values has. */
export function fieldsUnused(schema: z.ZodMiniType, values: unknown[]): string[] {
  const shape = z.toJSONSchema(schema, { io: "input" });
  const used = new Set(values.flatMap((is) => fieldsOf(shape, "", { is })).map(({ id }) => id));
  return fieldsOf(shape, "").flatMap(({ id, path }) => (used.has(id) ? [] : path));
}
