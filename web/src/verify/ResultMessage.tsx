import { Text } from "@mantine/core";
import { ShieldCheck, ShieldX } from "lucide-react";
import css from "./Verify.module.css";

/** A verdict, with its explanation. */
export function ResultMessage({ isSuccess, title, lines }: { isSuccess?: boolean; title: string; lines: string[] }) {
  return (
    <div className={css.resultMessage} data-success={isSuccess}>
      {isSuccess ? <ShieldCheck aria-hidden /> : <ShieldX aria-hidden />}
      <h2>{title}</h2>
      {lines.map((line) => (
        <Text key={line}>{line}</Text>
      ))}
    </div>
  );
}
