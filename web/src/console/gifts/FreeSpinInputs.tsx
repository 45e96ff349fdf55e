import { NativeSelect } from "@mantine/core";
import { WheelChoicesDocument } from "../generated";
import { IntegerInput, useUncachedQuery } from "../kit";

interface FreeSpinInputsProps {
  spinsProps: { onChange: (spins: number | "") => void };
  wheelProps: { value?: string | null; onChange: (wheelId: string | null) => void };
}

/** The inputs of a gift's free spins. A site without a wheel shows none. */
export function FreeSpinInputs({ spinsProps, wheelProps }: FreeSpinInputsProps) {
  const { data } = useUncachedQuery(WheelChoicesDocument, {});
  const { value: wheelId, onChange: setWheelId } = wheelProps;
  const wheels = data?.wheels.nodes.filter(({ id, archived }) => !archived || id === wheelId) ?? [];
  if (wheels.length === 0) return null;

  function handleSpinsChange(spins: number | "") {
    spinsProps.onChange(spins);
    // An empty input is being retyped, so it keeps its wheel.
    if (spins !== "") setWheelId(spins > 0 ? (wheelId ?? wheels[0]?.id ?? null) : null);
  }
  return (
    <>
      <IntegerInput required min={0} {...spinsProps} onChange={handleSpinsChange} />
      {wheelId !== null && (
        <NativeSelect
          {...wheelProps}
          value={wheelId}
          onChange={({ target }) => setWheelId(target.value)}
          data={wheels.map(({ id, name }) => ({ value: id, label: name }))}
        />
      )}
    </>
  );
}
