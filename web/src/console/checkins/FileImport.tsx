import { Button, FileInput, Group, Loader, Select, Table, Text } from "@mantine/core";
import { FileSpreadsheet } from "lucide-react";
import { useRef, useState, type ReactNode } from "react";
import { ActionButton, ErrorAlert, formatError, MutationRejectedError, t } from "../kit";

/** One answer to a question about a file, and the options that it adds to the import. */
export type Answer<Options> = [label: string, options: Partial<Options>];

/** Returns the answers to a user error that asks how to read the file, or nothing if only the file can be corrected. */
export type ListAnswers<Options> = (
  field: string | undefined,
  parameters: Partial<Record<string, string>>,
) => Answer<Options>[] | undefined;

interface FileImportProps<Options, Summary> {
  /** Checks the file, and imports it unless dryRun is true. */
  runImport: (input: Partial<Options> & { file: File; dryRun: boolean }) => Promise<Summary | null>;
  listAnswers: ListAnswers<Options>;
  renderPreview: (summary: Summary) => ReactNode;
  onDone: (summary: Summary) => void;
}

/** Previews a file, asks the questions that its content leaves open, and imports it. */
export function FileImport<Options, Summary>({
  runImport,
  listAnswers,
  renderPreview,
  onDone,
}: FileImportProps<Options, Summary>) {
  const [upload, setUpload] = useState<{ file: File; options: Partial<Options> }>();
  const [result, setResult] = useState<{ summary?: Summary | null; error?: unknown }>();
  const latestRequestId = useRef(0);

  async function loadPreview(file: File, options: Partial<Options>) {
    const requestId = ++latestRequestId.current;
    setUpload({ file, options });
    setResult(undefined);
    const outcome = await runImport({ ...options, file, dryRun: true }).then(
      (summary) => ({ summary }),
      (error: unknown) => ({ error }),
    );
    if (requestId === latestRequestId.current) setResult(outcome);
  }

  const userError = result?.error instanceof MutationRejectedError ? result.error.userErrors[0] : undefined;
  const answers =
    userError && listAnswers(userError.reason === "NOT_UTF8" ? "encoding" : userError.field[0], userError.parameters);
  return (
    <>
      <FileInput
        data-autofocus
        label={t("File", "文件")}
        placeholder={t("Choose an xlsx or CSV file", "选择 xlsx 或 CSV 文件")}
        description={t("Nothing is stored until you import it.", "点击导入前不会保存任何内容。")}
        leftSection={<FileSpreadsheet size={16} />}
        accept=".xlsx,.csv,.tsv,.txt"
        value={upload?.file ?? null}
        // Clearing the input allows the same file to be selected again after it is corrected.
        fileInputProps={{ onClick: (event) => (event.currentTarget.value = "") }}
        onChange={(file) => file && void loadPreview(file, {})}
      />
      {upload && !result && <Loader role="status" aria-label={t("Reading the file", "正在读取文件")} mx="auto" />}
      {upload && userError && answers ? (
        <Question
          text={userError.message}
          answers={answers}
          onAnswer={(options) => void loadPreview(upload.file, { ...upload.options, ...options })}
        />
      ) : (
        <ErrorAlert>{result?.error !== undefined && formatError(result.error)}</ErrorAlert>
      )}
      {upload && result?.summary && (
        <>
          {renderPreview(result.summary)}
          <Group justify="end">
            <ActionButton
              variant="filled"
              label={t("Import", "导入")}
              requires={null}
              run={async () => {
                const summary = await runImport({ ...upload.options, file: upload.file, dryRun: false });
                if (summary) onDone(summary);
              }}
            />
          </Group>
        </>
      )}
    </>
  );
}

const maxAnswerButtons = 4;

interface QuestionProps<Options> {
  text: string;
  answers: Answer<Options>[];
  onAnswer: (options: Partial<Options>) => void;
}

function Question<Options>({ text, answers, onAnswer }: QuestionProps<Options>) {
  if (answers.length > maxAnswerButtons) {
    const optionsByLabel = new Map(answers);
    return (
      <Select
        searchable
        label={text}
        data={[...optionsByLabel.keys()]}
        onChange={(label) => label && onAnswer(optionsByLabel.get(label) ?? {})}
      />
    );
  }
  return (
    <>
      <Text role="alert">{text}</Text>
      <Group gap="xs">
        {answers.map(([label, options]) => (
          <Button key={label} variant="default" onClick={() => onAnswer(options)}>
            {label}
          </Button>
        ))}
      </Group>
    </>
  );
}

/** The first rows of a file as they were read, under the headers that they came from. */
export function SampleTable({ headers, rows }: { headers: string[]; rows: (string | number)[][] }) {
  return <Table withTableBorder data={{ head: [t("Row", "行"), ...headers], body: rows }} />;
}
