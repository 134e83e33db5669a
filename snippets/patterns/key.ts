// #description A key builder in the format app:entity:id.
/** The key of one $product. Take this type, not `string`, to keep other keys out. */
export type $ProductKey = `$app:$product:${string}`;

/** Builds the key of one $product. */
export function $productKey(id: string | number): $ProductKey {
  // A colon would reach into another key's segments. Spaces and quotes trip up tools and logs.
  if (!/^[^\s:'"\p{Cc}]+$/u.test(String(id))) throw new RangeError(`Not a $product id: ${JSON.stringify(id)}`);
  return `$app:$product:${id}`;
}
