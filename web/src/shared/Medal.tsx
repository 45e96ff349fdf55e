import type { LucideIcon } from "lucide-react";
import css from "./Medal.module.css";

/** A large round icon at the top of a card; gold for a win. */
export function Medal({ icon: Icon, gold }: { icon: LucideIcon; gold?: boolean }) {
  return (
    <div className={css.medal} data-gold={gold || undefined}>
      <Icon size={40} strokeWidth={1.75} aria-hidden />
    </div>
  );
}
