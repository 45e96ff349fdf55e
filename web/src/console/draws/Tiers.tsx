import { Checkbox, NativeSelect, TextInput } from "@mantine/core";
import { formatNumber } from "../../shared/i18n";
import {
  AddTierDocument,
  ColumnValuesDocument,
  CreatePrizeDocument,
  ImportTiersDocument,
  PrizeChoicesDocument,
  RemoveTierDocument,
  ReorderTiersDocument,
  UpdateTierDocument,
  type ActivityFragment,
  type TierRowFragment,
} from "../generated";
import {
  commonLabels,
  DataTable,
  DetailText,
  IntegerInput,
  MultiPicker,
  mutateAndRefetch,
  openConfirmation,
  openForm,
  Panel,
  Picker,
  runMutation,
  t,
  toIntegerInputValue,
  TwoColumns,
} from "../kit";
import { bonusLabel, roundSizeLabel } from "./labels";
import { importTiersLabel, openTierImport } from "./tierImport";

const addTierLabel = t("Add a tier", "添加奖项");
const seatsLabel = t("Seats", "名额");
const restrictionLabel = t("Open to", "参与范围");
const unrestrictedLabel = t("Everybody", "所有人");

export function Tiers({ activity }: { activity: ActivityFragment }) {
  const isOpen = activity.status !== "CLOSED";
  return (
    <Panel
      title={t("What can be won", "奖项设置")}
      description={t("A tier is a prize with its number of seats.", "每个奖项包含一种奖品和若干名额。")}
      actions={[
        isOpen && { label: addTierLabel, requires: AddTierDocument, run: () => openTierForm(activity) },
        isOpen && { label: importTiersLabel, requires: ImportTiersDocument, run: () => openTierImport(activity.id) },
      ]}
    >
      <DataTable
        rows={activity.tiers}
        emptyText={t(
          "No tiers yet. Add one for each prize, such as “First prize: 1 laptop”.",
          "还没有奖项。请逐个添加，例如“一等奖：笔记本电脑 1 台”。",
        )}
        columns={[
          [
            commonLabels.tier,
            (tier) => <DetailText detail={tier.openToPreviousWinners && bonusLabel}>{tier.name}</DetailText>,
          ],
          [commonLabels.prize, (tier) => tier.prize.name],
          [
            seatsLabel,
            ({ quantity, roundSize }) => (
              <DetailText detail={roundSize !== null && t(`${roundSize} at a time`, `每轮 ${roundSize} 名`)}>
                {formatNumber(quantity)}
              </DetailText>
            ),
          ],
          [t("Won", "已抽出"), (tier) => formatNumber(tier.held)],
          [
            restrictionLabel,
            ({ restriction }) =>
              restriction ? `${restriction.column}: ${restriction.values.join(", ")}` : unrestrictedLabel,
          ],
        ]}
        actions={(tier) => [
          isOpen && { label: commonLabels.edit, requires: UpdateTierDocument, run: () => openTierForm(activity, tier) },
          isOpen &&
            tier !== activity.tiers[0] && {
              label: t("Move up", "上移"),
              requires: ReorderTiersDocument,
              run: () => moveTier(activity, tier, -1),
            },
          isOpen &&
            tier !== activity.tiers.at(-1) && {
              label: t("Move down", "下移"),
              requires: ReorderTiersDocument,
              run: () => moveTier(activity, tier, 1),
            },
          isOpen && {
            label: commonLabels.remove,
            danger: true,
            requires: RemoveTierDocument,
            run: () => confirmRemove(tier),
          },
        ]}
      />
    </Panel>
  );
}

function moveTier({ id: activityId, tiers }: ActivityFragment, tier: TierRowFragment, offset: number) {
  const tierIds = tiers.map(({ id }) => id).filter((id) => id !== tier.id);
  tierIds.splice(tiers.indexOf(tier) + offset, 0, tier.id);
  return mutateAndRefetch(ReorderTiersDocument, { activityId, tierIds });
}

function openTierForm(activity: ActivityFragment, tier?: TierRowFragment) {
  // If the tier is rejected, a retry must not create its prize a second time.
  const prizeIdByName = new Map<string, string>();
  async function createPrize(name: string, idempotencyKey: string) {
    const id =
      prizeIdByName.get(name) ?? (await runMutation(CreatePrizeDocument, { name, idempotencyKey })).prize?.id ?? "";
    prizeIdByName.set(name, id);
    return id;
  }

  openForm({
    title: tier?.name ?? addTierLabel,
    initialValues: {
      name: tier?.name ?? "",
      quantity: tier?.quantity ?? 1,
      roundSize: toIntegerInputValue(tier?.roundSize),
      openToPreviousWinners: tier?.openToPreviousWinners ?? false,
      prizeId: tier?.prize.id ?? null,
      newPrize: "",
      column: tier?.restriction?.column ?? "",
      values: tier?.restriction?.values ?? [],
    },
    renderFields: ({ getFieldProps, setValues, values }) => (
      <>
        <TwoColumns>
          <TextInput
            required
            data-autofocus
            placeholder={t("First prize", "一等奖")}
            {...getFieldProps("name", commonLabels.name)}
          />
          <IntegerInput required min={1} {...getFieldProps("quantity", seatsLabel)} />
        </TwoColumns>
        <Picker
          clearable
          query={PrizeChoicesDocument}
          current={tier?.prize}
          {...getFieldProps("prizeId", t("Prize from the catalogue", "选择已有奖品"))}
        />
        {!values.prizeId && (
          <TextInput
            required
            {...getFieldProps(
              "newPrize",
              t("Or a new prize", "或新建奖品"),
              t("Give it a picture later, under Prizes.", "稍后可在“奖品”页上传图片。"),
            )}
          />
        )}
        <IntegerInput
          min={1}
          placeholder={t("All at once", "一次抽完")}
          {...getFieldProps(
            "roundSize",
            roundSizeLabel,
            t("How many the host draws at a time.", "主持人每次抽取的人数。"),
          )}
        />
        <Checkbox
          {...getFieldProps(
            "openToPreviousWinners",
            t("Bonus: previous winners can win it too", "全员奖：已中奖者也可参加"),
            t(
              "Everybody can win it once, and winning it keeps nobody out of other tiers.",
              "每人最多中一次，且不影响参加其他奖项。",
            ),
          )}
        />
        {activity.columns.length > 0 && (
          <NativeSelect
            data={[
              { value: "", label: unrestrictedLabel },
              ...activity.columns.map((column) => ({
                value: column,
                label: t(`Some, by ${column}`, `按“${column}”限定`),
              })),
            ]}
            {...getFieldProps("column", restrictionLabel)}
            onChange={(event) => setValues({ column: event.currentTarget.value, values: [] })}
          />
        )}
        {values.column && (
          <MultiPicker
            key={values.column}
            required
            query={ColumnValuesDocument}
            variables={{ id: activity.id, column: values.column }}
            {...getFieldProps("values", values.column)}
          />
        )}
      </>
    ),
    onSubmit: async (formValues, idempotencyKey, getChanges) => {
      const newPrizeId = formValues.prizeId ? "" : await createPrize(formValues.newPrize, idempotencyKey);
      const toInput = ({
        name,
        quantity,
        roundSize,
        openToPreviousWinners,
        prizeId,
        column,
        values,
      }: typeof formValues) => ({
        name,
        quantity,
        roundSize: roundSize || 0,
        openToPreviousWinners,
        prizeId: prizeId ?? newPrizeId,
        restriction: column ? { column, values } : null,
      });
      if (!tier)
        return mutateAndRefetch(AddTierDocument, {
          activityId: activity.id,
          tier: toInput(formValues),
          idempotencyKey,
        });
      const changes = getChanges(toInput);
      return mutateAndRefetch(UpdateTierDocument, {
        ...changes,
        tierId: tier.id,
        removeRestriction: changes.restriction === null,
      });
    },
  });
}

function confirmRemove({ id, name }: TierRowFragment) {
  openConfirmation({
    title: t(`Remove ${name}?`, `移除“${name}”？`),
    text: t("Its prize stays in the catalogue.", "对应的奖品仍保留在奖品库中。"),
    submitLabel: commonLabels.remove,
    onSubmit: () => mutateAndRefetch(RemoveTierDocument, { tierId: id }),
  });
}
