/** Compares two JSON values whose objects list their keys in the same order. */
export const isEqual = (a: unknown, b: unknown) => JSON.stringify(a) === JSON.stringify(b);

/** Returns the fields of values that differ from at least one of baselines. */
export function selectChangedFields<Values extends object>(values: Values, baselines: Values[]) {
  return Object.fromEntries(
    Object.entries(values).filter(([name, value]) =>
      baselines.some((baseline) => !isEqual(baseline[name as keyof Values], value)),
    ),
  ) as Partial<Values>;
}
