import { Text } from "@mantine/core";
import { splitOdds } from "./odds";

/** A probability for a narrow column: its percentage above its exact fraction, each on one line. */
export function StackedOdds({ weight, totalWeight }: { weight: number; totalWeight: number }) {
  const { percentage, fraction } = splitOdds(weight, totalWeight);
  return (
    <span style={{ display: "grid", justifyItems: "end", whiteSpace: "nowrap" }}>
      {percentage}{" "}
      {fraction && (
        <Text component="small" size="xs" c="dimmed">
          {fraction}
        </Text>
      )}
    </span>
  );
}
