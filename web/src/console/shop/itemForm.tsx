import { Alert, Checkbox, NativeSelect, Text, Textarea, TextInput } from "@mantine/core";
import { formatNumber } from "../../shared/i18n";
import {
  CreateShopItemDocument,
  UpdateShopItemDocument,
  type ShopItemRowFragment,
  type ShopLimitPeriod,
} from "../generated";
import { GiftEditor, toGiftValues } from "../gifts/GiftEditor";
import {
  commonLabels,
  emptyToNull,
  IntegerInput,
  mutateAndRefetch,
  openForm,
  t,
  toIntegerInputValue,
  toSelectOptions,
  TwoColumns,
} from "../kit";

export const itemLabels = {
  create: t("New item", "新建商品"),
  price: t("Price in points", "所需积分"),
  limit: t("Limit per member", "每人限兑"),
  unlimited: t("No limit", "不限"),
};

export const limitPeriodLabels: Record<ShopLimitPeriod, string> = {
  TOTAL: t("In total", "总计"),
  DAY: t("Each day", "每天"),
  WEEK: t("Each week", "每周"),
  MONTH: t("Each month", "每月"),
};

export function openItemForm(item?: ShopItemRowFragment) {
  const soldCount = formatNumber(item?.soldCount ?? 0);
  openForm({
    title: item?.name ?? itemLabels.create,
    initialValues: {
      name: item?.name ?? "",
      description: item?.description ?? "",
      price: item?.price ?? 100,
      gift: toGiftValues(item?.gift),
      stock: toIntegerInputValue(item?.stock),
      limitPerMember: toIntegerInputValue(item?.limitPerMember),
      limitPeriod: item?.limitPeriod ?? "TOTAL",
      startsOn: item?.startsOn ?? "",
      endsOn: item?.endsOn ?? "",
      paused: item?.paused ?? false,
    },
    renderFields: (form) => {
      const { values, getFieldProps } = form;
      // One member can take all of the stock. Without a stock, the server rejects an item that pays more than its price.
      const gain = values.gift.points - values.price;
      const isFreeToRepeat = values.limitPerMember === "" && (values.stock === "" ? gain === 0 : gain >= 0);
      return (
        <>
          <TextInput required data-autofocus {...getFieldProps("name", commonLabels.name)} />
          <Textarea {...getFieldProps("description", commonLabels.description)} />
          <GiftEditor form={form} path="gift" />
          <TwoColumns>
            <IntegerInput required min={0} {...getFieldProps("price", itemLabels.price)} />
            <IntegerInput
              min={0}
              placeholder={itemLabels.unlimited}
              inputWrapperOrder={["label", "input", "description", "error"]}
              {...getFieldProps(
                "stock",
                t("Total stock", "总库存"),
                item && t(`Includes the ${soldCount} sold.`, `包含已兑换的 ${soldCount} 件。`),
              )}
            />
            <IntegerInput
              min={1}
              placeholder={itemLabels.unlimited}
              {...getFieldProps("limitPerMember", itemLabels.limit)}
            />
            <NativeSelect
              disabled={values.limitPerMember === ""}
              data={toSelectOptions(limitPeriodLabels)}
              {...getFieldProps("limitPeriod", t("The limit applies", "限兑周期"))}
            />
            <TextInput type="date" {...getFieldProps("startsOn", commonLabels.from)} />
            <TextInput type="date" {...getFieldProps("endsOn", commonLabels.to)} />
          </TwoColumns>
          <Checkbox {...getFieldProps("paused", t("Keep it off sale", "暂不上架"))} />
          {isFreeToRepeat && (
            <Alert color="yellow">
              <Text size="sm" mb="xs">
                {t(
                  "This costs no more points than it gives and has no limit per member, so one member can take it again and again.",
                  "该商品所需积分不高于其奖励积分，且未设置每人限兑，一位会员即可反复兑换。",
                )}
              </Text>
              <Checkbox required label={t("Sell it without a limit anyway", "仍然不限量兑换")} />
            </Alert>
          )}
        </>
      );
    },
    onSubmit: (values, idempotencyKey, getChanges) => {
      const toInput = ({ stock, limitPerMember, startsOn, endsOn, ...rest }: typeof values) => ({
        ...rest,
        stock: emptyToNull(stock),
        limitPerMember: emptyToNull(limitPerMember),
        startsOn: emptyToNull(startsOn),
        endsOn: emptyToNull(endsOn),
      });
      return item
        ? mutateAndRefetch(UpdateShopItemDocument, { ...getChanges(toInput), itemId: item.id })
        : mutateAndRefetch(CreateShopItemDocument, { ...toInput(values), idempotencyKey });
    },
  });
}
