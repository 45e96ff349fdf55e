import { useLayoutEffect, useRef, type CSSProperties } from "react";
import type { CardContent, GridLayout } from "./cardLayout";
import css from "./NameCards.module.css";

/** The content of one card on the stage. */
export interface NameCard extends CardContent {
  key: string;
  isRevoked?: boolean;
  /** Set for a card that holds the place of a winner who has not been revealed. */
  isPlaceholder?: boolean;
}

interface Props {
  label: string;
  cards: NameCard[];
  /** Undefined on a small screen, where the cards have a fixed size and the page scrolls. */
  layout: GridLayout | undefined;
  phase: "rolling" | "revealing" | "static";
  /** The delay between the entrances of consecutive cards. */
  staggerMs?: number;
}

const formatPixels = (value: number | undefined) => value && `${value}px`;

/** A list of cards. It fills its parent, which must be positioned. */
export function NameCards({ label, cards, layout, phase, staggerMs = 0 }: Props) {
  const ref = useRef<HTMLUListElement>(null);
  // A card flies in from the centre of the list, where the sphere is.
  useLayoutEffect(() => {
    const list = ref.current;
    if (!list || phase !== "revealing") return;
    const origins = Array.from(list.querySelectorAll("li"), (card) => ({
      card,
      x: (list.offsetWidth - card.offsetWidth) / 2 - card.offsetLeft,
      y: (list.offsetHeight - card.offsetHeight) / 2 - card.offsetTop,
    }));
    for (const { card, x, y } of origins) card.style.setProperty("--origin", `${x}px, ${y}px`);
  });

  const gridStyle = { "--gap": formatPixels(layout?.gap), "--height": formatPixels(layout?.height) };
  return (
    <ul
      ref={ref}
      className={css.cards}
      data-phase={phase}
      aria-label={label}
      aria-hidden={phase === "rolling"}
      style={gridStyle as CSSProperties}
    >
      {cards.map(({ key, name, note, photoPath, isRevoked, isPlaceholder }, index) => {
        const sizes = layout?.cards[index];
        const style = {
          "--width": formatPixels(sizes?.width),
          "--font-size": formatPixels(sizes?.fontSize),
          "--note-size": formatPixels(sizes?.noteSize),
          "--delay": `${index * staggerMs}ms`,
        } as CSSProperties;
        return isPlaceholder ? (
          <li key={`${key} placeholder`} data-placeholder aria-hidden style={style}>
            ?
          </li>
        ) : (
          <li key={key} data-revoked={isRevoked || undefined} style={style}>
            {photoPath && <img src={photoPath} alt="" loading="lazy" />}
            <div>
              <bdi>{name}</bdi>
              {note && <small>{note}</small>}
            </div>
          </li>
        );
      })}
    </ul>
  );
}
