import css from "./kit.module.css";

export type StatusVariant = "success" | "pending" | "error" | "neutral";

/** The label and badge variant of each value of an enum. */
export type StatusLabels<Value extends string> = Record<Value, [label: string, tone: StatusVariant]>;

export const StatusBadge = ({ status: [label, variant] }: { status: [label: string, tone: StatusVariant] }) => (
  <span className={css.status} data-variant={variant}>
    {label}
  </span>
);
