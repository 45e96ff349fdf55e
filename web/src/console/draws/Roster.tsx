import { useReactiveVar } from "@apollo/client/react";
import { Button, FileInput, Group, NativeSelect, Progress, Text, Textarea } from "@mantine/core";
import { FileSpreadsheet } from "lucide-react";
import { useState } from "react";
import { formatCount, formatNumber } from "../../shared/i18n";
import {
  ImportParticipantsDocument,
  PreviewRosterDocument,
  type ActivityFragment,
  type PreviewRosterInput,
  type PreviewRosterMutation,
  type UserErrorCode,
} from "../generated";
import {
  emptyToNull,
  encodingLabels,
  ErrorAlert,
  formatError,
  mutateAndRefetch,
  MutationRejectedError,
  notifySuccess,
  openDialog,
  runMutation,
  t,
  toSelectOptions,
} from "../kit";
import { uploadedPercent } from "../kit/upload";
import { formatImportResult, initialChoices, isEveryMatchDecided, RosterChanges } from "./RosterChanges";
import { PreviewTable, ReadingOptions, ReadingReport } from "./RosterPreview";

type RosterSource = "file" | "text";

export const rosterSourceLabels: Record<RosterSource, string> = {
  file: t("Upload a roster", "上传名单"),
  text: t("Paste names", "粘贴名单"),
};

export function openRosterDialog(activity: ActivityFragment, source: RosterSource) {
  openDialog({ title: rosterSourceLabels[source], size: "60rem" }, (close) => (
    <RosterImport activity={activity} initialSource={source} onDone={close} />
  ));
}

const hasErrorCode = (error: unknown, expectedCode: UserErrorCode) =>
  error instanceof MutationRejectedError && error.userErrors.some(({ code }) => code === expectedCode);

interface RosterImportProps {
  activity: ActivityFragment;
  initialSource: RosterSource;
  onDone: () => void;
}

/** Previews a roster, lets the organiser adjust how it is parsed and matched, and imports it. */
function RosterImport({ activity, initialSource, onDone }: RosterImportProps) {
  const [source, setSource] = useState(initialSource);
  const [input, setInput] = useState<PreviewRosterInput>();
  const [result, setResult] = useState<PreviewRosterMutation["result"]>();
  const [choices, setChoices] = useState(initialChoices);
  const [error, setError] = useState<unknown>();
  const [isUploading, setIsUploading] = useState(false);
  const { preview: roster, changes } = result ?? {};

  async function runUpload(sendRequest: () => Promise<void>) {
    setIsUploading(true);
    setError(undefined);
    await sendRequest().catch(setError);
    setIsUploading(false);
  }
  // The input changes together with its preview, so that an import never uses options that were not previewed.
  async function fetchPreview(nextInput: PreviewRosterInput) {
    setResult(await runMutation(PreviewRosterDocument, { ...nextInput, activityId: activity.id }));
    setInput(nextInput);
    setChoices(initialChoices);
  }
  function loadFile(nextInput: PreviewRosterInput | undefined) {
    setResult(undefined);
    setInput(nextInput);
    if (nextInput) void runUpload(() => fetchPreview(nextInput));
  }
  function changeOptions(patch: Partial<PreviewRosterInput>) {
    if (input && !isUploading) void runUpload(() => fetchPreview({ ...input, ...patch }));
  }
  async function importRoster(previewedInput: PreviewRosterInput, rename: boolean) {
    try {
      const { rosterCounts } = await mutateAndRefetch(ImportParticipantsDocument, {
        ...previewedInput,
        ...choices,
        activityId: activity.id,
        revision: changes?.revision,
        rename,
      });
      if (rosterCounts) notifySuccess(formatImportResult(rosterCounts, choices.missing));
      onDone();
    } catch (importError) {
      if (hasErrorCode(importError, "ROSTER_PREVIEW_STALE")) await fetchPreview(previewedInput);
      throw importError;
    }
  }

  const mayNeedEncoding =
    error instanceof MutationRejectedError && !roster && !/\.xlsx?$/i.test(input?.file.name ?? "");
  return (
    <>
      {source === "text" && (
        <PastedNames isUploading={isUploading} hasPreview={!!roster} onChange={(file) => loadFile(file && { file })} />
      )}
      <Group align="start" grow={source === "file"} preventGrowOverflow={false}>
        {source === "file" && (
          <FileInput
            data-autofocus
            label={t("File", "文件")}
            placeholder={t("Choose an xlsx, CSV or TSV file", "选择 xlsx、CSV 或 TSV 文件")}
            description={t("Nothing is stored until you import it.", "点击导入前不会保存任何内容。")}
            leftSection={<FileSpreadsheet size={16} />}
            accept=".xlsx,.csv,.tsv,.txt"
            readOnly={isUploading}
            value={input?.file ?? null}
            // Clearing the input allows the same file to be selected again after it is corrected.
            fileInputProps={{ onClick: (event) => (event.currentTarget.value = "") }}
            onChange={(file) => file && loadFile({ file })}
          />
        )}
        {source === "file" && input && (mayNeedEncoding || input.encoding) && (
          <NativeSelect
            label={t("Saved as", "文件编码")}
            data={toSelectOptions(encodingLabels)}
            value={input.encoding ?? ""}
            disabled={isUploading}
            onChange={(event) => loadFile({ file: input.file, encoding: emptyToNull(event.currentTarget.value) })}
          />
        )}
        {input && roster && <ReadingOptions roster={roster} input={input} onChange={changeOptions} />}
      </Group>
      {source === "file" && !input && (
        <Group>
          <Button variant="default" onClick={() => setSource("text")}>
            {t("Paste names instead", "改为粘贴名单")}
          </Button>
        </Group>
      )}
      {isUploading && <UploadProgress />}
      {roster && (
        <>
          <ReadingReport roster={roster} onChange={changeOptions} />
          <PreviewTable roster={roster} onChange={(columns) => changeOptions({ columns })} />
        </>
      )}
      {changes && (
        <RosterChanges
          changes={changes}
          canRemove={activity.status === "DRAFT"}
          choices={choices}
          onChange={setChoices}
        />
      )}
      <ErrorAlert>{error !== undefined && formatError(error)}</ErrorAlert>
      {input && roster && (
        <Group justify="end">
          {hasErrorCode(error, "IDS_TAKEN") && (
            <Button variant="default" onClick={() => void runUpload(() => importRoster(input, true))}>
              {t("These are the same people: rename them", "是同一批人，更新姓名")}
            </Button>
          )}
          <Button
            disabled={!changes || !isEveryMatchDecided(changes, choices)}
            loading={isUploading}
            onClick={() => void runUpload(() => importRoster(input, false))}
          >
            {t(
              `Import ${formatCount(roster.rowCount, "person", "people")}`,
              `导入 ${formatNumber(roster.rowCount)} 人`,
            )}
          </Button>
        </Group>
      )}
    </>
  );
}

interface PastedNamesProps {
  isUploading: boolean;
  hasPreview: boolean;
  /** Receives the text as a file to preview, or undefined when an edit outdates the preview. */
  onChange: (file: File | undefined) => void;
}

function PastedNames({ isUploading, hasPreview, onChange }: PastedNamesProps) {
  const [text, setText] = useState("");
  return (
    <>
      <Textarea
        autoFocus
        data-autofocus
        label={t("Names", "名单")}
        description={t(
          "One on each line, a list with commas, or cells copied from a spreadsheet.",
          "每行一人、用顿号或逗号分隔，或直接粘贴表格中的单元格。",
        )}
        rows={6}
        readOnly={isUploading}
        value={text}
        onChange={(event) => {
          setText(event.currentTarget.value);
          onChange(undefined);
        }}
      />
      {!hasPreview && (
        <Group justify="end">
          <Button disabled={!text.trim()} loading={isUploading} onClick={() => onChange(new File([text], "names.txt"))}>
            {t("Preview", "预览")}
          </Button>
        </Group>
      )}
    </>
  );
}

function UploadProgress() {
  const percent = useReactiveVar(uploadedPercent);
  const label =
    percent < 100
      ? t(`Uploading: ${percent}%`, `正在上传：${percent}%`)
      : t("Working through the rows…", "正在处理各行…");
  return (
    <div>
      <Progress value={percent} animated aria-label={label} />
      <Text size="xs" c="dimmed" mt={4}>
        {label}
      </Text>
    </div>
  );
}
