import { Button, Checkbox, FileButton, Group, Radio, Stack, Text } from "@mantine/core";
import { useRef, useState } from "react";
import {
  UploadPhotosDocument,
  SetMusicDocument,
  ShowDocument,
  UpdateShowDocument,
  type ActivityFragment,
  type ShowQuery,
} from "../generated";
import {
  commonLabels,
  ErrorAlert,
  Form,
  formatError,
  IntegerInput,
  mutateAndRefetch,
  notifySuccess,
  Panel,
  QueryFallback,
  t,
  useCanAccess,
  useUncachedQuery,
} from "../kit";
import { PhotosPanel } from "./Photos";

interface Props {
  activityId: string;
  show: NonNullable<ShowQuery["activity"]>["show"];
}

/** The panels for a board's animation, music and photos. */
export function ShowPanels({ activity }: { activity: ActivityFragment }) {
  const { data, error } = useUncachedQuery(ShowDocument, { id: activity.id });
  const canAccess = useCanAccess();
  if (!data?.activity) return <QueryFallback error={error} />;
  const { show, photoCount } = data.activity;
  return (
    <>
      <ShowPanel activityId={activity.id} show={show} />
      {canAccess(SetMusicDocument) && <MusicPanel activityId={activity.id} show={show} />}
      {canAccess(UploadPhotosDocument) && <PhotosPanel activity={activity} photoCount={photoCount} />}
    </>
  );
}

function ShowPanel({ activityId, show: { look, sound, oneByOneMaxSeats } }: Props) {
  return (
    <Panel title={t("The show", "现场效果")}>
      <Form
        requires={UpdateShowDocument}
        initialValues={{ look, sound, oneByOneMaxSeats }}
        renderFields={({ getFieldProps }) => (
          <>
            <Radio.Group {...getFieldProps("look", t("While names roll", "滚动效果"))}>
              <Stack gap="xs" mt={4}>
                <Radio
                  value="WALL"
                  label={t("Wall of names and sphere", "姓名墙与 3D 球")}
                  description={t(
                    "Anybody with the board's link sees who is in the draw. Phones get the plain roll.",
                    "持有大屏链接的人都能看到参与者姓名。手机上显示简洁滚动。",
                  )}
                />
                <Radio value="PLAIN" label={t("Plain roll", "简洁滚动")} />
              </Stack>
            </Radio.Group>
            <IntegerInput
              required
              min={0}
              max={10}
              {...getFieldProps(
                "oneByOneMaxSeats",
                t("Reveal one by one in tiers of up to this many seats", "名额不超过此数的奖项逐个揭晓"),
                t("With 0, winners always appear together.", "填 0 则总是同时揭晓。"),
              )}
            />
            <Checkbox {...getFieldProps("sound", t("Drum roll and fanfare", "鼓点与揭晓音效"))} />
          </>
        )}
        submitLabel={t("Apply", "应用")}
        onSubmit={(_values, _key, getChanges) => mutateAndRefetch(UpdateShowDocument, { ...getChanges(), activityId })}
        onDone={() => notifySuccess(t("Saved. Open boards follow at once.", "已保存，已打开的大屏会立即更新。"))}
      />
    </Panel>
  );
}

function MusicPanel({ activityId, show: { music } }: Props) {
  const [isPending, setIsPending] = useState(false);
  const [errorMessage, setErrorMessage] = useState<string>();
  const resetInput = useRef<() => void>(null);

  async function setMusic(file: File | null) {
    setIsPending(true);
    setErrorMessage(undefined);
    await mutateAndRefetch(SetMusicDocument, { activityId, file }).catch((error: unknown) =>
      setErrorMessage(formatError(error)),
    );
    setIsPending(false);
    resetInput.current?.();
  }

  return (
    <Panel
      title={t("Music", "背景音乐")}
      description={t(
        "Plays in a loop on the big screen, where M mutes it. MP3, M4A, Ogg, FLAC or WAV, up to 20 MB.",
        "在大屏上循环播放，按 M 键静音。支持 MP3、M4A、Ogg、FLAC 或 WAV，最大 20 MB。",
      )}
    >
      {music && (
        <Group>
          <audio key={music.path} src={music.path} aria-label={music.fileName} preload="none" controls />
          <Text size="sm">{music.fileName}</Text>
        </Group>
      )}
      <Group gap="xs">
        <FileButton
          resetRef={resetInput}
          accept=".mp3,.m4a,.ogg,.opus,.flac,.wav"
          onChange={(file) => file && void setMusic(file)}
        >
          {(props) => (
            <Button {...props} variant="default" loading={isPending}>
              {t("Choose music", "选择音乐")}
            </Button>
          )}
        </FileButton>
        {music && (
          <Button variant="subtle" disabled={isPending} onClick={() => void setMusic(null)}>
            {commonLabels.remove}
          </Button>
        )}
      </Group>
      <ErrorAlert>{errorMessage}</ErrorAlert>
    </Panel>
  );
}
