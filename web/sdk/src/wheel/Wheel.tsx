import { Text } from "@mantine/core";
import { SectionFallback } from "../../../src/shared/lazySection";
import { Card } from "../../../src/shared/PageLayout";
import { withScope } from "../core/withScope";
import { PastSpins } from "./PastSpins";
import { t } from "./texts";
import { useWheel } from "./useWheel";
import { WheelCard } from "./WheelCard";

/** The wheels on offer, and the member's past spins. */
export const Wheel = withScope(function Wheel() {
  const { member: me, maxFreezes, error, refresh } = useWheel();
  if (!me || maxFreezes === undefined) return <SectionFallback error={error} />;

  return (
    <>
      {me.wheels.map((memberWheel) => (
        <WheelCard
          key={memberWheel.id}
          me={me}
          maxFreezes={maxFreezes}
          memberWheel={memberWheel}
          refreshWheels={refresh}
        />
      ))}
      {me.wheels.length === 0 && (
        <Card>
          <Text c="dimmed">{t.noWheels}</Text>
        </Card>
      )}
      <PastSpins version={me.wheels.map(({ spinCount, wheel }) => `${spinCount} ${wheel.commitment}`).join()} />
    </>
  );
});
