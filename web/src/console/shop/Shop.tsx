import { useState } from "react";
import { formatNumber } from "../../shared/i18n";
import { getDateRangeStatus } from "../checkins/dateRangeStatus";
import {
  CreateShopItemDocument,
  ShopItemsDocument,
  ShopOrdersDocument,
  UpdateShopItemDocument,
  WheelChoicesDocument,
  type ShopItemRowFragment,
  type WheelChoicesQuery,
} from "../generated";
import { formatGift } from "../gifts/GiftEditor";
import {
  commonLabels,
  DetailText,
  formatDateRange,
  mutateAndRefetch,
  Page,
  PagedTable,
  Panel,
  StatusBadge,
  t,
  useSite,
  useUncachedQuery,
  type StatusVariant,
} from "../kit";
import { itemLabels, limitPeriodLabels, openItemForm } from "./itemForm";
import { Orders, ordersLabel } from "./Orders";

function getItemStatus(
  item: ShopItemRowFragment,
  today: string,
  wheels: WheelChoicesQuery["wheels"]["nodes"],
): [string, StatusVariant] {
  if (item.paused) return [t("Paused", "已下架"), "neutral"];
  const status = getDateRangeStatus(today, item.startsOn, item.endsOn);
  if (status[1] !== "success") return status;
  const wheel = wheels.find(({ id }) => id === item.gift.wheelId);
  if (wheel && (wheel.archived || (wheel.endsOn ?? today) < today))
    return [t("Its wheel has ended", "转盘已结束"), "error"];
  if (item.availableCount !== 0) return [t("On sale", "在售"), "success"];
  return [item.soldCount === item.stock ? t("Sold out", "已兑完") : t("Out of codes", "兑换码已用完"), "error"];
}

export default function Shop() {
  const { today } = useSite();
  const wheels = useUncachedQuery(WheelChoicesDocument, {}).data?.wheels.nodes ?? [];
  const [selectedItem, setSelectedItem] = useState<ShopItemRowFragment>();
  return (
    <Page
      title={t("Shop", "积分商城")}
      description={t(
        "Coupons, goods, freezes and spins that members buy with points on their page.",
        "会员可在自己的页面用积分兑换兑换码、实物、保签卡和转盘次数。",
      )}
      actions={[{ label: itemLabels.create, requires: CreateShopItemDocument, run: () => openItemForm() }]}
    >
      <Panel title={t("Items", "商品")}>
        <PagedTable
          query={ShopItemsDocument}
          variables={{}}
          selectConnection={(data) => data.shopItems}
          shouldPoll
          emptyText={t(
            "No items yet. Add one such as “Coffee coupon”, and members see a shop on their page.",
            "还没有商品。可新建如“咖啡券”的商品，会员页面随即出现兑换入口。",
          )}
          columns={[
            [commonLabels.name, (item) => <DetailText detail={formatGift(item.gift)}>{item.name}</DetailText>],
            ["ID", (item) => item.id],
            [itemLabels.price, (item) => formatNumber(item.price)],
            [t("Sold", "已兑换"), (item) => formatNumber(item.soldCount)],
            [
              t("Left", "剩余"),
              ({ availableCount }) => (availableCount === null ? itemLabels.unlimited : formatNumber(availableCount)),
            ],
            [
              itemLabels.limit,
              ({ limitPerMember, limitPeriod }) =>
                limitPerMember === null ? (
                  itemLabels.unlimited
                ) : (
                  <DetailText detail={limitPeriodLabels[limitPeriod]}>{formatNumber(limitPerMember)}</DetailText>
                ),
            ],
            [
              commonLabels.status,
              (item) => (
                <DetailText detail={(item.startsOn ?? item.endsOn) && formatDateRange(item.startsOn, item.endsOn)}>
                  <StatusBadge status={getItemStatus(item, today, wheels)} />
                </DetailText>
              ),
            ],
          ]}
          actions={(item) => [
            { label: commonLabels.edit, requires: UpdateShopItemDocument, run: () => openItemForm(item) },
            {
              label: item.paused ? t("Resume", "上架") : t("Pause", "下架"),
              requires: UpdateShopItemDocument,
              run: () => mutateAndRefetch(UpdateShopItemDocument, { itemId: item.id, paused: !item.paused }),
            },
            { label: t("Show its orders", "查看订单"), requires: ShopOrdersDocument, run: () => setSelectedItem(item) },
          ]}
        />
      </Panel>
      <Panel
        title={ordersLabel}
        description={selectedItem?.name}
        actions={[
          !!selectedItem && {
            label: t("Show all orders", "查看全部订单"),
            requires: ShopOrdersDocument,
            run: () => setSelectedItem(undefined),
          },
        ]}
      >
        <Orders itemId={selectedItem?.id} />
      </Panel>
    </Page>
  );
}
