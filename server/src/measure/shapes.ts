import * as z from 'zod/mini';
import type { KeyEntry } from '../keyspace/keyspace';
import { jsonOrNothing, readablePrefix } from '../keyspace/measured';

const listedShape = z.object({
  shape: z.string(),
  prefix: z.nullable(z.string()),
  parts: z.array(z.union([z.string(), z.object({ name: z.string() })])),
  type: z.nullable(z.string()),
  library: z.nullable(z.string()),
});

/** A key of the code, as `keys --format json` gives it. */
export type Shape = z.infer<typeof listedShape>;

export function shapeOf(entry: KeyEntry): Shape {
  const { shape, type, library = null, uses } = entry;
  const parts = uses.find((use) => use.shape === shape)?.parts ?? [];
  return { shape, prefix: readablePrefix(entry), parts, type, library };
}

export function parseShapes(text: string): Shape[] | undefined {
  return z.object({ version: z.literal(1), keys: z.array(listedShape) }).safeParse(jsonOrNothing(text)).data?.keys;
}
