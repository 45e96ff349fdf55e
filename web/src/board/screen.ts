import { useMediaQuery } from "@mantine/hooks";
import { useEffect, useState } from "react";

/** Reports whether the board has the fixed layout of a projector. Must match the style sheets' media queries. */
export const useIsLargeScreen = () =>
  useMediaQuery("(min-width: 48.01rem) and (min-height: 30.01rem)", false, { getInitialValueInEffect: false });

/** The exports that only a large screen loads. */
export type Projector = typeof import("./projector");

/** Loads Projector on a large screen. Until it arrives, or if it fails to, the board is plain and silent. */
export function useProjector() {
  const isLargeScreen = useIsLargeScreen();
  const [projector, setProjector] = useState<Projector>();
  useEffect(() => {
    if (isLargeScreen) import("./projector").then(setProjector, () => undefined);
  }, [isLargeScreen]);
  return isLargeScreen ? projector : undefined;
}
