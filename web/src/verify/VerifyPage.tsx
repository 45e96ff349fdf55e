import { Loader, Stack, TextInput } from "@mantine/core";
import { useWindowEvent } from "@mantine/hooks";
import { FileUp } from "lucide-react";
import { useRef, useState } from "react";
import { Card, PageLayout } from "../shared/PageLayout";
import { RecordList, TicketHistory } from "./ReceiptDetails";
import { ResultMessage } from "./ResultMessage";
import { t } from "./texts";
import type { VerificationResult } from "./verify";
import css from "./Verify.module.css";
import type { FileResult } from "./verifyInWorker";
import { t as wheelTexts } from "./wheel/texts";
import { WheelDetails, WheelSummary } from "./wheel/WheelReport";

interface Props {
  verifyFile: (file: File) => Promise<FileResult>;
  /** The URL fragment's parameters: `ticket` and `head`. */
  fragmentParams: URLSearchParams;
}

/** Normalizes typed hex: converts full-width characters, lowercases, and removes whitespace. */
const normalizeHex = (input: string) => input.normalize("NFKC").toLowerCase().replace(/\s/g, "");

/** Verifies a receipt in the browser and explains the result. */
export function VerifyPage({ verifyFile, fragmentParams }: Props) {
  const [selection, setSelection] = useState<{ name: string; result?: FileResult }>();
  const [head, setHead] = useState(fragmentParams.get("head") ?? "");
  const [ticket, setTicket] = useState(fragmentParams.get("ticket") ?? "");
  const latestFile = useRef<File>(undefined);

  async function handleFile(file: File | undefined) {
    if (!file) return;
    latestFile.current = file;
    setSelection({ name: file.name });
    const result = await verifyFile(file);
    if (latestFile.current === file) setSelection({ name: file.name, result });
  }
  useWindowEvent("dragover", (event) => event.preventDefault());
  useWindowEvent("drop", (event) => {
    event.preventDefault();
    void handleFile(event.dataTransfer?.files[0]);
  });

  const { draw, wheel } = selection?.result ?? {};
  const isHeadValid = /^[0-9a-f]{8,64}$/.test(normalizeHex(head));
  const isTicketValid = /^[0-9a-f]{32}$/.test(normalizeHex(ticket));
  const validHead = isHeadValid ? normalizeHex(head) : undefined;
  const validTicket = isTicketValid ? normalizeHex(ticket) : undefined;
  return (
    <PageLayout title={t.title} subtitle={t.subtitle}>
      <Card>
        <label className={css.dropZone}>
          <FileUp aria-hidden />
          <strong>{selection?.name ?? t.choose}</strong>
          <small>{selection ? t.chooseAnother : t.receiptHint}</small>
          <input
            type="file"
            onChange={({ target }) => {
              void handleFile(target.files?.[0]);
              // Otherwise selecting a file with the same name would fire no change event.
              target.value = "";
            }}
          />
        </label>
        <div role="status">
          {selection && !selection.result && (
            <Loader role="img" aria-label={t.checking} display="block" mx="auto" mt="lg" />
          )}
          {wheel ? (
            <WheelSummary result={wheel} hashPrefix={validHead} ticket={validTicket} />
          ) : (
            draw && <ResultSummary result={draw} head={validHead} />
          )}
        </div>
      </Card>
      {(wheel ?? draw)?.valid && (
        <>
          <Card>
            <Stack className={css.fields}>
              <TextInput
                label={wheel ? wheelTexts.hash : t.head}
                description={wheel ? wheelTexts.hashHint : t.headHint}
                error={head && !isHeadValid && t.headFormatError}
                value={head}
                onChange={({ target }) => setHead(target.value)}
                size="md"
              />
              <TextInput
                label={t.ticket}
                description={wheel ? wheelTexts.ticketHint : t.ticketHint}
                error={ticket && !isTicketValid && t.ticketFormatError}
                value={ticket}
                onChange={({ target }) => setTicket(target.value)}
                size="md"
              />
              <div aria-live="polite">
                {draw?.valid && validTicket && <TicketHistory receipt={draw.receipt} ticket={validTicket} />}
              </div>
            </Stack>
          </Card>
          {draw?.valid && <RecordList receipt={draw.receipt} />}
          {wheel?.valid && <WheelDetails receipt={wheel.receipt} />}
        </>
      )}
    </PageLayout>
  );
}

function ResultSummary({ result, head }: { result: VerificationResult; head: string | undefined }) {
  if (!result.valid) {
    const recordPrefix = result.record === undefined ? "" : t.atRecord(result.record);
    return (
      <ResultMessage
        title={result.code === "notReceipt" ? t.notReceipt : t.invalid}
        lines={[recordPrefix + t.failures[result.code]]}
      />
    );
  }
  if (head === undefined) return <ResultMessage isSuccess title={t.valid} lines={[t.validDetail, t.compareHead]} />;

  const recordNumber = result.hashes.findIndex((hash) => hash.startsWith(head)) + 1;
  if (recordNumber === 0) return <ResultMessage title={t.headMismatch} lines={[t.headMismatchDetail]} />;
  const laterRecordCount = result.hashes.length - recordNumber;
  return (
    <ResultMessage
      isSuccess
      title={t.valid}
      lines={[t.validDetail, laterRecordCount === 0 ? t.headIsLast : t.headIsEarlier(recordNumber)]}
    />
  );
}
