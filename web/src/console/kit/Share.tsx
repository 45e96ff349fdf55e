import { Alert, Button, Code, CopyButton, Group, Stack, TextInput } from "@mantine/core";
import { WifiOff } from "lucide-react";
import { QRCodeSVG } from "qrcode.react";
import { openDialog } from "./dialogs";
import { t } from "./text";

/** A read-only field with a copy button. Insecure origins have no clipboard API, so focus also selects value. */
export function CopyField({ label, value }: { label: string; value: string }) {
  return (
    <Group gap="xs" align="end" wrap="nowrap">
      <TextInput label={label} value={value} readOnly flex={1} onFocus={(event) => event.currentTarget.select()} />
      {isSecureContext && (
        <CopyButton value={value}>
          {({ copied, copy }) => (
            <Button variant="default" onClick={copy}>
              {copied ? t("Copied", "已复制") : t("Copy", "复制")}
            </Button>
          )}
        </CopyButton>
      )}
    </Group>
  );
}

const loopbackPattern = /^(127\.[\d.]+|0\.0\.0\.0|\[::1?\]|(.+\.)?localhost)$/;

/** Shows url with its QR code or, if url is a loopback address, with instructions to make it reachable. */
export function QrLink({ label, url }: { label: string; url: string }) {
  return (
    <Stack>
      {loopbackPattern.test(new URL(url).hostname) ? (
        <Alert
          color="yellow"
          role="note"
          icon={<WifiOff />}
          title={t("No phone can open this link", "手机无法打开此链接")}
          styles={{ title: { color: "inherit" } }}
          c="black"
        >
          {t(
            "It works on this computer only. Put the phones on the same Wi-Fi and start the server again with ",
            "它只在本机有效。请让手机连接同一 Wi-Fi，并用 ",
          )}
          <Code style={{ whiteSpace: "nowrap" }}>--lan</Code>
          {t(", or give its public address with ", " 重启服务器，或用 ")}
          <Code style={{ whiteSpace: "nowrap" }}>--public-url</Code>
          {t(". Nothing is lost by restarting.", " 指定公网地址。重启不会丢失数据。")}
        </Alert>
      ) : (
        <QRCodeSVG
          value={url}
          size={220}
          marginSize={2}
          title={t("QR code", "二维码")}
          style={{ alignSelf: "center" }}
        />
      )}
      <CopyField label={label} value={url} />
    </Stack>
  );
}

/** Shows a secret that the server will not show again. */
export function showSecret(title: string, secret: string | null) {
  const text = secret
    ? t("Copy it now: it is shown only this once.", "请立即复制：它只显示这一次。")
    : t(
        "An earlier attempt succeeded, and its secret can't be shown again. Make a new one.",
        "之前的提交已成功，其密钥无法再次显示。请重新生成。",
      );
  openDialog({ title, text }, () => secret && <CopyField label={t("Secret", "密钥")} value={secret} />);
}

/** Shows rawText, such as JSON, in a dialog. */
export function showRawText(title: string, rawText: string, text?: string) {
  openDialog({ title, text, size: "lg" }, () => (
    <Code block style={{ whiteSpace: "pre-wrap", overflowWrap: "anywhere" }}>
      {rawText}
    </Code>
  ));
}
