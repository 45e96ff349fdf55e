import { Avatar, Group, Textarea, TextInput } from "@mantine/core";
import { Gift } from "lucide-react";
import { useState } from "react";
import { formatCount, formatNumber } from "../../shared/i18n";
import {
  AddPrizeCodesDocument,
  CreatePrizeDocument,
  DeletePrizeDocument,
  PrizesDocument,
  ReleaseHeldCodesDocument,
  UpdatePrizeDocument,
  type PrizeFragment,
} from "../generated";
import { addCodesLabel, CodeStock, openCodesForm, openReleaseForm, releaseCodesLabel } from "../gifts/codes";
import {
  commonLabels,
  DetailText,
  emptyToNull,
  IntegerInput,
  joinParts,
  mutateAndRefetch,
  openConfirmation,
  openForm,
  Page,
  PagedTable,
  Panel,
  PictureInput,
  SearchInput,
  t,
  TwoColumns,
} from "../kit";

const newPrizeLabel = t("New prize", "新建奖品");

const formatWinnerPoints = ({ points }: PrizeFragment) =>
  points > 0 && t(`${formatCount(points, "point")} for a draw's winner`, `中奖可得 ${formatNumber(points)} 积分`);

export default function Prizes() {
  const [search, setSearch] = useState("");
  return (
    <Page
      title={t("Prizes", "奖品")}
      description={t("The goods and codes that draws and gifts give away.", "可在抽奖和奖励中发放的实物与兑换码。")}
      actions={[{ label: newPrizeLabel, requires: CreatePrizeDocument, run: () => openPrizeForm() }]}
    >
      <Panel>
        <Group>
          <SearchInput label={t("Search prizes", "搜索奖品")} onChange={setSearch} />
        </Group>
        <PagedTable
          query={PrizesDocument}
          variables={{ search }}
          selectConnection={(data) => data.prizes}
          isFiltered={!!search}
          emptyText={t(
            "No prizes yet. Add one with a picture, and the board will show it large.",
            "还没有奖品。新建奖品并上传图片，大屏会醒目地展示它。",
          )}
          columns={[
            [
              commonLabels.prize,
              (prize) => (
                <Group wrap="nowrap" gap="sm">
                  <Avatar src={prize.picture?.path} alt="" radius="sm" size={44} color="brand">
                    <Gift size={20} />
                  </Avatar>
                  <DetailText detail={joinParts(formatWinnerPoints(prize), prize.description)}>{prize.name}</DetailText>
                </Group>
              ),
            ],
            [t("Codes", "兑换码"), (prize) => <CodeStock {...prize} />],
            [t("Cost", "成本"), ({ price }) => price && `${price.amount} ${price.currency}`],
          ]}
          actions={(prize) => [
            prize.heldCodeCount > 0 && {
              label: releaseCodesLabel,
              requires: ReleaseHeldCodesDocument,
              run: () => openReleaseForm(prize),
            },
            { label: commonLabels.edit, requires: UpdatePrizeDocument, run: () => openPrizeForm(prize) },
            { label: addCodesLabel, requires: AddPrizeCodesDocument, run: () => openCodesForm(prize) },
            {
              label: commonLabels.delete,
              danger: true,
              requires: DeletePrizeDocument,
              run: () => confirmDelete(prize),
            },
          ]}
        />
      </Panel>
    </Page>
  );
}

function openPrizeForm(prize?: PrizeFragment) {
  openForm({
    title: prize?.name ?? newPrizeLabel,
    initialValues: {
      name: prize?.name ?? "",
      description: prize?.description ?? "",
      amount: prize?.price?.amount ?? "",
      currency: prize?.price?.currency ?? t("USD", "CNY"),
      points: prize?.points ?? 0,
      pictureId: prize?.picture?.id ?? "",
    },
    renderFields: ({ getFieldProps }) => (
      <>
        <TextInput required data-autofocus {...getFieldProps("name", commonLabels.name)} />
        <Textarea {...getFieldProps("description", commonLabels.description)} />
        <TwoColumns>
          <TextInput
            inputMode="decimal"
            {...getFieldProps("amount", t("Cost", "成本"), t("Only admins see it.", "仅管理员可见。"))}
          />
          <TextInput {...getFieldProps("currency", t("Currency", "币种"))} />
        </TwoColumns>
        <IntegerInput
          required
          min={0}
          {...getFieldProps(
            "points",
            t("Points for a draw's winner", "中奖可得积分"),
            t(
              "A member is paid them on claiming, and nothing is handed over. 0 for none.",
              "会员领奖时自动到账，无需再发放实物。0 表示没有积分。",
            ),
          )}
        />
        <PictureInput current={prize?.picture} {...getFieldProps("pictureId", t("Picture", "图片"))} />
      </>
    ),
    onSubmit: (values, idempotencyKey, getChanges) => {
      const toInput = ({ amount, currency, pictureId, ...otherFields }: typeof values) => ({
        ...otherFields,
        price: amount ? { amount, currency } : null,
        pictureId: emptyToNull(pictureId),
      });
      return prize
        ? mutateAndRefetch(UpdatePrizeDocument, { ...getChanges(toInput), prizeId: prize.id })
        : mutateAndRefetch(CreatePrizeDocument, { ...toInput(values), idempotencyKey });
    },
  });
}

function confirmDelete({ id, name }: PrizeFragment) {
  openConfirmation({
    title: t(`Delete ${name}?`, `删除“${name}”？`),
    text: commonLabels.irreversible,
    submitLabel: commonLabels.delete,
    onSubmit: () => mutateAndRefetch(DeletePrizeDocument, { prizeId: id }),
  });
}
