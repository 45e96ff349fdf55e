import { Button, FileButton, Progress, Text, TextInput } from "@mantine/core";
import { useDebouncedValue } from "@mantine/hooks";
import { useRef, useState } from "react";
import { formatCount, formatNumber } from "../../shared/i18n";
import { formatUserError } from "../../shared/messages";
import {
  PhotoHoldersDocument,
  RemovePhotosDocument,
  UploadPhotosDocument,
  type ActivityFragment,
  type PhotoResultFragment,
} from "../generated";
import {
  commonLabels,
  DataTable,
  ErrorAlert,
  formatError,
  joinParts,
  mutateAndRefetch,
  notifySuccess,
  openConfirmation,
  openDialog,
  Panel,
  QueryFallback,
  shrinkPicture,
  t,
  useUncachedQuery,
} from "../kit";

const photosPerRequest = 16;
const maxShortSide = 768;
const removeAllLabel = t("Remove all photos", "移除全部照片");
const removeOneLabel = t("Remove a photo", "移除一张照片");

const shrinkPhoto = (file: File) =>
  shrinkPicture(file, "image/jpeg", ({ width, height }) => maxShortSide / Math.min(width, height));

/** Uploads participants' photos in batches, and lists what became of each file. */
export function PhotosPanel({ activity, photoCount }: { activity: ActivityFragment; photoCount: number }) {
  const activityId = activity.id;
  const [results, setResults] = useState<PhotoResultFragment[]>([]);
  const [uploadSize, setUploadSize] = useState(0);
  const [errorMessage, setErrorMessage] = useState<string>();
  const resetInput = useRef<() => void>(null);

  async function uploadPhotos(files: File[]) {
    setResults([]);
    setErrorMessage(undefined);
    setUploadSize(files.length);
    try {
      for (let start = 0; start < files.length; start += photosPerRequest) {
        const batch: File[] = [];
        for (const file of files.slice(start, start + photosPerRequest)) batch.push(await shrinkPhoto(file));
        const payload = await mutateAndRefetch(UploadPhotosDocument, { activityId, files: batch });
        setResults((previous) => [...previous, ...payload.results]);
      }
    } catch (error) {
      const retryHint = t("The upload stopped. Choose the same files again.", "上传已中断，请重新选择这些文件。");
      setErrorMessage(`${formatError(error)} ${retryHint}`);
    }
    setUploadSize(0);
    resetInput.current?.();
  }

  const openRemoveOne = () => openDialog({ title: removeOneLabel }, () => <PhotoRemover activityId={activityId} />);
  const confirmRemoveAll = () =>
    openConfirmation({
      title: removeAllLabel,
      text: commonLabels.irreversible,
      submitLabel: commonLabels.remove,
      onSubmit: () => mutateAndRefetch(RemovePhotosDocument, { activityId }).then(() => setResults([])),
    });

  return (
    <Panel
      title={t("Photos", "照片")}
      description={t(
        "Shown on the wall and on winners' cards. Name each file after the person's id, name or both, such as E1024.jpg.",
        "显示在姓名墙和中奖卡片上。请用编号、姓名或两者命名文件，例如 E1024.jpg。",
      )}
      actions={[
        photoCount > 0 && { label: removeOneLabel, requires: RemovePhotosDocument, run: openRemoveOne },
        photoCount > 0 && {
          label: removeAllLabel,
          danger: true,
          requires: RemovePhotosDocument,
          run: confirmRemoveAll,
        },
      ]}
    >
      <Text size="sm">
        {t(
          `With a photo: ${formatNumber(photoCount)} of ${formatNumber(activity.participantCount)}.`,
          `共 ${formatNumber(activity.participantCount)} 人，${formatNumber(photoCount)} 人有照片。`,
        )}{" "}
        {activity.maskNames &&
          t("The board hides photos while it shows only part of each name.", "隐藏部分姓名时，大屏不显示照片。")}
      </Text>
      <FileButton multiple resetRef={resetInput} accept="image/*" onChange={(files) => void uploadPhotos(files)}>
        {(props) => (
          <Button {...props} variant="default" w="fit-content" loading={uploadSize > 0}>
            {t("Choose photos", "选择照片")}
          </Button>
        )}
      </FileButton>
      {uploadSize > 0 && <Progress value={(100 * results.length) / uploadSize} aria-label={t("Upload", "上传进度")} />}
      <ErrorAlert>{errorMessage}</ErrorAlert>
      {results.length > 0 && <UploadSummary results={results} />}
    </Panel>
  );
}

function UploadSummary({ results }: { results: PhotoResultFragment[] }) {
  const refused = results.filter(({ error }) => error);
  const replacements = results.filter(({ replaced }) => replaced);
  const savedCount = results.length - refused.length;
  const describeResult = ({ error, participant }: PhotoResultFragment) =>
    error
      ? formatUserError(error)
      : joinParts(t("Replaced an earlier photo", "已替换原有照片"), participant?.name, participant?.ref);
  return (
    <>
      <Text role="status" fw={600}>
        {t(
          `${formatCount(savedCount, "photo")} saved, ${formatNumber(refused.length)} refused.`,
          `已保存 ${formatNumber(savedCount)} 张，${formatNumber(refused.length)} 张未能保存。`,
        )}
      </Text>
      <DataTable
        rows={[...refused, ...replacements]}
        columns={[
          [t("File", "文件"), ({ fileName }) => fileName],
          [t("Result", "结果"), describeResult],
        ]}
        emptyText={t("Every file matched one person.", "每个文件都已对应到一个人。")}
      />
    </>
  );
}

function PhotoRemover({ activityId }: { activityId: string }) {
  const [search, setSearch] = useState("");
  const [debouncedSearch] = useDebouncedValue(search, 200);
  const { data, error } = useUncachedQuery(PhotoHoldersDocument, { id: activityId, search: debouncedSearch });
  async function removePhoto(id: string, name: string) {
    await mutateAndRefetch(RemovePhotosDocument, { activityId, participantIds: [id] });
    notifySuccess(t(`${name} has no photo now.`, `${name} 现在没有照片。`));
  }
  return (
    <>
      <TextInput
        type="search"
        data-autofocus
        label={t("Name or id", "姓名或编号")}
        value={search}
        onChange={({ target }) => setSearch(target.value)}
      />
      {data?.activity ? (
        <DataTable
          rows={data.activity.participants.nodes}
          columns={[[commonLabels.personName, ({ name, ref, label }) => joinParts(name, ref, label)]]}
          actions={({ id, name }) => [
            { label: commonLabels.remove, requires: RemovePhotosDocument, run: () => removePhoto(id, name) },
          ]}
          emptyText={t("Nobody matches.", "没有匹配的人。")}
        />
      ) : (
        <QueryFallback error={error} />
      )}
    </>
  );
}
