import type { ApolloClient } from "@apollo/client";
import { useClientContext } from "../../../src/shared/clientContext";
import "../../../src/shared/drawWordings";
import { addWordings } from "../../../src/shared/messages";
import { sessionStore } from "../../../src/shared/storage";
import { generateRandomKey } from "../../../src/shared/token";
import { useAction, type MutationPayload } from "../../../src/shared/useAction";
import { useEmitEvent, type LuckydayEvent } from "../core/events";
import { useSessionState } from "../core/useSessionQuery";
import { BuyEntryDocument, BuyFreezeDocument, RedeemDocument, type RedeemMutation } from "./generated";

addWordings(import.meta.glob("../../../src/shared/messages/{loyalty,shop}.json", { eager: true, import: "default" }));

/** One thing on sale, at the price that the member was shown. id is that of the shop item or the entry offer. */
export type Product = { kind: "item" | "entry"; id: string; price: number } | { kind: "freeze"; price: number };

/** The order and the award of a redeemed shop item. */
export type Receipt = Pick<RedeemMutation["redeem"], "order" | "award">;

type PurchaseResult = MutationPayload & { event?: LuckydayEvent; receipt?: Receipt };

async function sendPurchase(client: ApolloClient, product: Product, idempotencyKey: string): Promise<PurchaseResult> {
  const { price } = product;
  if (product.kind === "freeze") {
    const { data } = await client.mutate({ mutation: BuyFreezeDocument, variables: { idempotencyKey, price } });
    return { userErrors: data?.buyFreeze.userErrors ?? [], event: { type: "freezeBought", price } };
  }
  const { id } = product;
  if (product.kind === "entry") {
    const variables = { input: { activityId: id, price, idempotencyKey } };
    const { data } = await client.mutate({ mutation: BuyEntryDocument, variables });
    return { userErrors: data?.buyEntries.userErrors ?? [], event: { type: "entryBought", activityId: id, price } };
  }
  const variables = { input: { itemId: id, price, idempotencyKey } };
  const { data } = await client.mutate({ mutation: RedeemDocument, variables });
  const { userErrors = [], order = null, award = null } = data?.redeem ?? {};
  const event: LuckydayEvent | undefined =
    order && !order.cancelledAt
      ? { type: "redeemed", itemId: id, price, orderId: order.id, awardId: award?.id ?? null }
      : undefined;
  return { userErrors, event, receipt: { order, award } };
}

/**
 * Buys product for the member with memberId. A request's idempotency key is stored until it gets a response, and
 * isUnconfirmed is true meanwhile. The next attempt is therefore a retry, even if the page was reloaded in between.
 */
export function usePurchase(product: Product, memberId: string) {
  const { client } = useClientContext();
  const emitEvent = useEmitEvent();
  const { runAction, isPending, errorMessage } = useAction();
  const productKey = product.kind === "freeze" ? product.kind : `${product.kind} ${product.id}`;
  const storageKey = `luckyday.purchase.${productKey} ${memberId} ${client.connection.server}`;
  const [receipt, setReceipt] = useSessionState<Receipt | undefined>(storageKey);

  async function sendWithStoredKey() {
    const idempotencyKey = sessionStore.getItem(storageKey) ?? generateRandomKey();
    sessionStore.setItem(storageKey, idempotencyKey);
    const result = await sendPurchase(client, product, idempotencyKey);
    sessionStore.removeItem(storageKey);
    setReceipt(result.receipt);
    return result;
  }

  /** Resolves to whether the purchase succeeded. If it did not, errorMessage is set. */
  async function buy() {
    const result = await runAction(sendWithStoredKey);
    if (result?.event) emitEvent(result.event);
    return result !== undefined;
  }

  return {
    buy,
    receipt,
    isPending,
    isUnconfirmed: !isPending && sessionStore.getItem(storageKey) !== null,
    errorMessage,
  };
}
