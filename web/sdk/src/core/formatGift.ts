import { t } from "./texts";

interface GiftParts {
  points: number;
  freezes: number;
  spins?: number;
  prize: { name: string } | null;
}

/** Formats a gift's parts, such as "100 points + Mug". */
export const formatGift = ({ points, freezes, spins, prize }: GiftParts) =>
  [points && t.pointCount(points), freezes && t.freezeCount(freezes), spins && t.spinCount(spins), prize?.name]
    .filter(Boolean)
    .join(" + ");
