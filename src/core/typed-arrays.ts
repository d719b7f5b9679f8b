/** The array if it has this many places, or else a copy that has more than enough. */
export function withRoom<Numbers extends Uint16Array | Float64Array>(array: Numbers, length: number): Numbers {
  if (array.length >= length) return array;
  const larger = new (array.constructor as new (length: number) => Numbers)(2 * length);
  larger.set(array);
  return larger;
}
