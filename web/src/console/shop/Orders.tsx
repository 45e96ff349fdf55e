import { TextInput } from "@mantine/core";
import { formatCount, formatInstant, formatNumber } from "../../shared/i18n";
import { MemberLink } from "../checkins/memberColumns";
import { CancelShopOrderDocument, ShopOrdersDocument, type ShopOrderRowFragment } from "../generated";
import { formatGift } from "../gifts/GiftEditor";
import { awardStatusLabels } from "../gifts/labels";
import {
  commonLabels,
  DetailText,
  emptyToNull,
  mutateAndRefetch,
  openForm,
  PagedTable,
  StatusBadge,
  t,
  type Column,
  type StatusVariant,
} from "../kit";

export const ordersLabel = t("Orders", "订单");
const cancelLabel = t("Cancel the order", "取消订单");

function getOrderStatus({ cancelledAt, awardStatus }: ShopOrderRowFragment): [string, StatusVariant] {
  if (cancelledAt) return awardStatusLabels.CANCELLED;
  return awardStatus ? awardStatusLabels[awardStatus] : [t("Complete", "已完成"), "success"];
}

const isCancellable = ({ member, cancelledAt, awardStatus }: ShopOrderRowFragment) =>
  !!member && !cancelledAt && awardStatus !== "ISSUED" && awardStatus !== "HANDED_OVER";

const memberColumn: Column<ShopOrderRowFragment> = [
  t("Member", "会员"),
  ({ member }) => (member ? <MemberLink {...member} /> : t("Erased", "已删除")),
];

/** The orders of one item, of one member, or of all. */
export function Orders({ itemId, memberId }: { itemId?: string; memberId?: string }) {
  return (
    <PagedTable
      query={ShopOrdersDocument}
      variables={{ itemId, memberId }}
      selectConnection={(data) => data.shopOrders}
      emptyText={t("No orders yet.", "还没有订单。")}
      columns={[
        ...(memberId ? [] : [memberColumn]),
        [t("Item", "商品"), (order) => <DetailText detail={formatGift(order.gift)}>{order.itemName}</DetailText>],
        [t("Paid", "支付积分"), (order) => formatNumber(order.price)],
        [commonLabels.status, (order) => <StatusBadge status={getOrderStatus(order)} />],
        [commonLabels.time, (order) => formatInstant(order.orderedAt)],
      ]}
      actions={(order) => [
        isCancellable(order) && {
          label: cancelLabel,
          danger: true,
          requires: CancelShopOrderDocument,
          run: () => openCancellationForm(order),
        },
      ]}
    />
  );
}

function openCancellationForm({ id, itemName, price, gift }: ShopOrderRowFragment) {
  openForm({
    title: itemName,
    text: t(
      `The member gets ${formatCount(price, "point")} back and loses what the order gave: ${formatGift(gift)}. It returns to stock.`,
      `将退还 ${formatNumber(price)} 积分、恢复库存，并收回该订单的奖励：${formatGift(gift)}。`,
    ),
    initialValues: { reason: "" },
    renderFields: ({ getFieldProps }) => (
      <TextInput
        data-autofocus
        {...getFieldProps(
          "reason",
          commonLabels.reason,
          t("Optional. The member sees it in their ledger.", "选填，会员可在积分明细中看到。"),
        )}
      />
    ),
    submitLabel: cancelLabel,
    danger: true,
    onSubmit: ({ reason }) =>
      mutateAndRefetch(CancelShopOrderDocument, { orderId: id, reason: emptyToNull(reason.trim()) }),
  });
}
