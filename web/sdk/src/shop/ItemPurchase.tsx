import { Text } from "@mantine/core";
import { formatDate } from "../../../src/shared/i18n";
import { formatGift } from "../core/formatGift";
import { AwardDetails } from "../rewards/AwardDetails";
import type { ItemOfferFragment, WalletQuery } from "./generated";
import { Purchase } from "./Purchase";
import css from "./Shop.module.css";
import { t } from "./texts";
import type { Receipt } from "./usePurchase";

const formatShortDate = (date: string) => formatDate(date, { month: "short", day: "numeric" });

function getUnavailableReason({ status, item }: ItemOfferFragment) {
  switch (status) {
    case "AVAILABLE":
      return undefined;
    case "UPCOMING":
      return t.startsOn(formatShortDate(item.startsOn ?? ""));
    case "SOLD_OUT":
      return t.soldOut;
    case "LIMIT_REACHED":
      return t.limitReached[item.limitPeriod];
    case "FREEZE_LIMIT_REACHED":
      return t.tooManyFreezes;
  }
}

interface ItemPurchaseProps {
  offer: ItemOfferFragment;
  me: WalletQuery["me"];
  refreshShop: () => Promise<unknown>;
}

/** A shop item. After an order, it shows the award's code or delivery form. */
export function ItemPurchase({ offer, me, refreshShop }: ItemPurchaseProps) {
  const { id, name, description, price, gift, availableCount, limitPerMember, limitPeriod, endsOn } = offer.item;
  const giftText = formatGift(gift);
  const terms = [
    giftText !== name && giftText,
    availableCount && t.availableCount(availableCount),
    limitPerMember && t.limits[limitPeriod](limitPerMember),
    endsOn && t.endsOn(formatShortDate(endsOn)),
  ];
  return (
    <Purchase
      product={{ kind: "item", id, price }}
      title={name}
      picturePath={gift.prize?.picture?.path}
      detail={
        <>
          <div>{description}</div>
          {terms.filter(Boolean).join(" · ")}
        </>
      }
      me={me}
      unavailableReason={getUnavailableReason(offer)}
      refreshShop={refreshShop}
      renderReceipt={renderReceipt}
    />
  );
}

function renderReceipt(receipt: Receipt | undefined) {
  const { order, award } = receipt ?? {};
  return (
    <div role="status" className={css.receipt}>
      {order && <Text fw={650}>{order.cancelledAt ? t.cancelled : award ? t.boughtPrize : t.bought}</Text>}
      {award && <AwardDetails awardId={award.id} />}
    </div>
  );
}
