import { Checkbox, FileInput, NativeSelect, Textarea } from "@mantine/core";
import { formatCount, formatNumber } from "../../shared/i18n";
import { AddPrizeCodesDocument, ReleaseHeldCodesDocument, type PrizeFragment } from "../generated";
import {
  DetailText,
  emptyToNull,
  encodingLabels,
  IntegerInput,
  mutateAndRefetch,
  notifySuccess,
  openForm,
  StatusBadge,
  t,
  toIntegerInputValue,
  toSelectOptions,
  TwoColumns,
} from "../kit";

export const addCodesLabel = t("Add codes", "添加兑换码");
export const releaseCodesLabel = t("Release codes", "恢复发放");

/** The share of all codes at which, or the count below which, a prize is running out. */
const lowStock = { share: 0.1, count: 10 };

/** A prize's remaining codes, with a warning as they run out. Renders nothing for goods. */
export function CodeStock(prize: PrizeFragment) {
  const { remainingCodeCount: remaining, codeCount, heldCodeCount: held, pendingAwardCount: pending } = prize;
  if (remaining === null || codeCount === null) return null;
  const isLow = remaining <= codeCount * lowStock.share || (remaining < lowStock.count && remaining < codeCount);
  const pendingText = t(`${formatCount(pending, "award")} waiting for a code`, `${pending} 份奖励在等待兑换码`);
  return (
    <DetailText detail={pending > 0 && pendingText}>
      {t(`${formatNumber(remaining)} of ${formatNumber(codeCount)} left`, `剩余 ${remaining} / ${codeCount}`)}{" "}
      {held > 0 ? (
        <StatusBadge
          status={[t(`${formatNumber(held)} held after a restore`, `${held} 个因恢复备份而暂停发放`), "error"]}
        />
      ) : remaining === 0 ? (
        <StatusBadge status={[t("Run out", "已用完"), "error"]} />
      ) : (
        isLow && <StatusBadge status={[t("Running out", "即将用完"), "pending"]} />
      )}
    </DetailText>
  );
}

export function openCodesForm({ id, name, codeCount, unclaimedAwardCount }: PrizeFragment) {
  openForm({
    title: t(`Add codes to ${name}`, `为“${name}”添加兑换码`),
    text:
      codeCount === null
        ? t(
            "From now on, each member who gets this prize gets one code, and nothing is handed over. This can't be undone.",
            "此后获得该奖品的会员将各得一个兑换码，无需再发放实物。此操作无法撤销。",
          )
        : t("Members who are waiting get theirs first.", "正在等待的会员将优先获得兑换码。"),
    initialValues: { codes: "", upload: null as File | null, encoding: "", convertUnclaimed: false },
    renderFields: ({ getFieldProps, values }) => (
      <>
        <Textarea
          data-autofocus
          rows={8}
          spellCheck={false}
          required={!values.upload}
          disabled={!!values.upload}
          {...getFieldProps("codes", t("Codes", "兑换码"), t("One on each line.", "每行一个。"))}
        />
        <TwoColumns>
          <FileInput
            clearable
            accept=".csv,.tsv,.txt,.xlsx"
            clearButtonProps={{ "aria-label": t("Remove the file", "移除文件") }}
            {...getFieldProps("upload", t("Or a file", "或上传文件"))}
          />
          {values.upload && (
            <NativeSelect
              data={toSelectOptions(encodingLabels)}
              {...getFieldProps("encoding", t("Encoding", "编码"))}
            />
          )}
        </TwoColumns>
        {unclaimedAwardCount > 0 && (
          <Checkbox
            {...getFieldProps(
              "convertUnclaimed",
              t(
                `Also give a code for ${formatCount(unclaimedAwardCount, "unclaimed award")}`,
                `同时为 ${unclaimedAwardCount} 份未领取的奖励发放兑换码`,
              ),
              t(
                "They were given as goods. Leave this off if you have delivered any of them.",
                "这些奖励当初是实物。如其中已有发放过的，请勿勾选。",
              ),
            )}
          />
        )}
      </>
    ),
    submitLabel: addCodesLabel,
    onSubmit: async ({ codes, upload: file, encoding, convertUnclaimed }, idempotencyKey) => {
      // Pasted text is sent as a file, so that blank lines, a heading and copied columns are read the same way.
      const source = file ? { file, encoding: emptyToNull(encoding) } : { file: new File([codes], "codes.txt") };
      const { addedCount } = await mutateAndRefetch(AddPrizeCodesDocument, {
        ...source,
        prizeId: id,
        convertUnclaimed,
        idempotencyKey,
      });
      notifySuccess(t(`Added ${formatCount(addedCount, "code")}.`, `已添加 ${addedCount} 个兑换码。`));
    },
  });
}

export function openReleaseForm({ id, name, heldCodeCount }: PrizeFragment) {
  const count = formatNumber(heldCodeCount);
  openForm({
    title: t(`Release the codes of ${name}`, `恢复发放“${name}”的兑换码`),
    text: t(
      `This site was restored from a backup, and is holding ${formatCount(heldCodeCount, "code")} that members may have been given since. Codes are given in order, so discard as many as may have gone.`,
      `本站点由备份恢复，有 ${count} 个兑换码可能在备份之后已发给会员，现已暂停发放。兑换码按顺序发放，请按可能已发出的数量作废。`,
    ),
    initialValues: { discardCount: toIntegerInputValue(null) },
    renderFields: ({ getFieldProps }) => (
      <IntegerInput
        required
        data-autofocus
        min={0}
        max={heldCodeCount}
        {...getFieldProps(
          "discardCount",
          t("Codes to discard", "作废数量"),
          t(
            `Enter 0 if none was given after the backup. If you can't tell, enter ${count} and add new codes.`,
            `备份后未发放过请填 0。如无法确定，请填 ${count} 并添加新的兑换码。`,
          ),
        )}
      />
    ),
    submitLabel: releaseCodesLabel,
    onSubmit: ({ discardCount }) =>
      mutateAndRefetch(ReleaseHeldCodesDocument, { prizeId: id, discardCount: Number(discardCount) }),
  });
}
