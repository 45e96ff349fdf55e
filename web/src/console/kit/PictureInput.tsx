import { Button, FileButton, Group, Image, Input, type InputWrapperProps } from "@mantine/core";
import { use, useState } from "react";
import { UploadPictureDocument } from "../generated";
import { runMutation } from "./api";
import { TrackUploadContext } from "./Form";
import { formatError } from "./userErrors";
import { commonLabels, t } from "./text";

interface Picture {
  id: string;
  path: string;
}

interface Props extends Pick<InputWrapperProps, "description" | "error"> {
  label: string;
  current?: Picture | null;
  value?: string;
  /** Returns the file to upload in place of the selected one. */
  transformFile?: (file: File) => Promise<File>;
  /** Called with the stored picture's ID, or with an empty string when the picture is removed. */
  onChange: (id: string) => void;
}

/** Uploads a picture on selection, and shows a preview. */
export function PictureInput({ label, description, error, current, value, transformFile, onChange }: Props) {
  const trackUpload = use(TrackUploadContext);
  const [uploaded, setUploaded] = useState<Picture | null>();
  const [isUploading, setIsUploading] = useState(false);
  const [errorMessage, setErrorMessage] = useState<string>();
  const path = [uploaded, current].find((picture) => picture?.id === value)?.path;

  async function uploadFile(file: File) {
    setIsUploading(true);
    setErrorMessage(undefined);
    try {
      const { picture } = await runMutation(UploadPictureDocument, { file: (await transformFile?.(file)) ?? file });
      setUploaded(picture);
      onChange(picture?.id ?? "");
      return true;
    } catch (uploadError) {
      setErrorMessage(formatError(uploadError));
      return false;
    } finally {
      setIsUploading(false);
    }
  }

  return (
    <Input.Wrapper
      label={label}
      labelElement="div"
      description={description}
      error={errorMessage ?? error}
      role="group"
      aria-label={label}
    >
      <Group gap="xs" my={4}>
        {path && <Image src={path} alt={label} w={72} h={48} fit="contain" radius="sm" bg="gray.2" />}
        {/* Changing key resets the file input, so that the same file can be selected again. */}
        <FileButton
          key={path}
          accept="image/png,image/jpeg,image/gif,image/webp"
          onChange={(file) => file && trackUpload(uploadFile(file))}
        >
          {(props) => (
            <Button {...props} variant="default" loading={isUploading}>
              {t("Choose a picture", "选择图片")}
            </Button>
          )}
        </FileButton>
        {path && (
          <Button variant="subtle" disabled={isUploading} onClick={() => onChange("")}>
            {commonLabels.remove}
          </Button>
        )}
      </Group>
    </Input.Wrapper>
  );
}
