import { Button, Group, Text } from "@mantine/core";
import { useState, type ReactNode } from "react";
import { useConnection } from "../../../src/shared/clientContext";
import { ErrorAlert } from "../../../src/shared/PageLayout";
import { t as pageTexts } from "../core/texts";
import type { WalletQuery } from "./generated";
import css from "./Shop.module.css";
import { t } from "./texts";
import { usePurchase, type Product, type Receipt } from "./usePurchase";

interface PurchaseProps {
  product: Product;
  title: string;
  picturePath?: string;
  detail: ReactNode;
  me: WalletQuery["me"];
  /** Why the member cannot buy this, whatever their balance. */
  unavailableReason: string | undefined;
  refreshShop: () => Promise<unknown>;
  renderReceipt?: (receipt: Receipt | undefined) => ReactNode;
}

/** One thing on sale: its price, why it cannot be bought, and a confirmation before payment. */
export function Purchase(props: PurchaseProps) {
  const { product, title, picturePath, me } = props;
  const { price } = product;
  const connection = useConnection();
  const { buy, receipt, isPending, isUnconfirmed, errorMessage } = usePurchase(product, me.id);
  // A new price closes the prompt, so that it cannot change just before a tap.
  const [promptPrice, setPromptPrice] = useState<number>();
  const isPrompting = promptPrice === price;
  const confirmPurchase = async () => {
    if (await buy()) setPromptPrice(undefined);
    await props.refreshShop();
  };

  const reason = me.suspended
    ? t.suspended
    : (props.unavailableReason ?? (price > me.balance ? t.missingPoints(price - me.balance) : undefined));
  const priceText = price > 0 ? pageTexts.pointCount(price) : t.free;
  return (
    <li className={css.purchase}>
      {picturePath && <img src={connection.rebaseUrl(picturePath)} alt="" loading="lazy" />}
      <div className={css.summary}>
        <Text fw={600}>{title}</Text>
        <Text component="div" size="sm" c="dimmed">
          {props.detail}
          <div className={css.reason}>{isUnconfirmed ? t.unconfirmed : !isPrompting && reason}</div>
        </Text>
      </div>
      {isPrompting ? (
        <Group gap="xs" w="100%">
          <Button autoFocus flex={1} loading={isPending} onClick={() => void confirmPurchase()}>
            {price > 0 ? pageTexts.pay(price) : t.takeFree}
          </Button>
          <Button variant="subtle" onClick={() => setPromptPrice(undefined)}>
            {pageTexts.notNow}
          </Button>
        </Group>
      ) : (
        <Button
          variant="light"
          // The unconfirmed order may be what used the last of the stock, the limit or the points.
          disabled={reason !== undefined && !isUnconfirmed}
          aria-label={`${title}: ${priceText}`}
          onClick={() => setPromptPrice(price)}
        >
          {priceText}
        </Button>
      )}
      <ErrorAlert>{promptPrice === undefined ? undefined : errorMessage}</ErrorAlert>
      {props.renderReceipt?.(receipt)}
    </li>
  );
}
