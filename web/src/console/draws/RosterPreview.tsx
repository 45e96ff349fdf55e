import { Alert, Button, Group, List, NativeSelect, Table, Text } from "@mantine/core";
import { formatCount, formatNumber } from "../../shared/i18n";
import { formatUserError } from "../../shared/messages";
import type { PreviewRosterInput, RosterFragment, RosterProblemFragment, RosterRole } from "../generated";
import { ErrorAlert, joinParts, t, toSelectOptions } from "../kit";

const roleLabels: Record<RosterRole, string> = {
  NAME: t("Name", "姓名"),
  GIVEN_NAME: t("Given name", "名"),
  FAMILY_NAME: t("Family name", "姓"),
  REF: t("Id", "编号"),
  WEIGHT: t("Chances", "权重"),
  EMAIL: t("Email", "邮箱"),
  PHONE: t("Phone", "电话"),
  MEMBER_ID: t("Member id", "会员 ID"),
  EXTRA: t("Keep as is", "原样保留"),
  IGNORED: t("Ignore", "忽略"),
};

interface ReadingProps {
  roster: RosterFragment;
  input: PreviewRosterInput;
  onChange: (patch: Partial<PreviewRosterInput>) => void;
}

const hasProblem = (roster: RosterFragment, reason: string) =>
  roster.problems.some((problem) => problem.reason === reason);

/** Selects the worksheet, the header row and, once the question is answered, whether hidden rows count. */
export function ReadingOptions({ roster, input, onChange }: ReadingProps) {
  const selectedSheet = hasProblem(roster, "AMBIGUOUS_WORKSHEET") ? null : roster.sheet;
  const rowNumbers = Array.from({ length: Math.max(30, roster.headerRow) }, (_, index) => String(index + 1));
  return (
    <>
      {roster.sheets.length > 1 && (
        <NativeSelect
          label={t("Worksheet", "工作表")}
          data={selectedSheet ? roster.sheets : [{ value: "", label: t("Choose one", "请选择") }, ...roster.sheets]}
          value={selectedSheet ?? ""}
          onChange={(event) =>
            onChange({ sheet: event.currentTarget.value, headerRow: null, columns: null, includeHiddenRows: null })
          }
        />
      )}
      {!hasProblem(roster, "NO_HEADER") && (
        <NativeSelect
          label={t("Header row", "表头所在行")}
          data={[{ value: "0", label: t("None", "无表头") }, ...rowNumbers]}
          value={roster.headerRow}
          onChange={(event) => onChange({ headerRow: Number(event.currentTarget.value), columns: null })}
        />
      )}
      {roster.hiddenRowCount > 0 && !hasProblem(roster, "HIDDEN_ROWS") && (
        <NativeSelect
          label={t("Hidden rows", "隐藏的行")}
          data={toSelectOptions({ false: t("Left out", "不参与"), true: t("Included", "参与") })}
          value={String(input.includeHiddenRows)}
          onChange={(event) => onChange({ includeHiddenRows: event.currentTarget.value === "true" })}
        />
      )}
    </>
  );
}

interface Question {
  text: string;
  answers: [label: string, patch: Partial<PreviewRosterInput>][];
}

/** Returns the first problem that the organiser solves by answering a question, if there is one. */
function findQuestion(roster: RosterFragment): Question | undefined {
  if (hasProblem(roster, "AMBIGUOUS_WORKSHEET")) return undefined;
  const hiddenRows = roster.problems.find(({ reason }) => reason === "HIDDEN_ROWS");
  if (hiddenRows) {
    return {
      text: formatUserError(hiddenRows),
      answers: [
        [t("No, leave them out", "不参与"), { includeHiddenRows: false }],
        [t("Yes, include them", "参与"), { includeHiddenRows: true }],
      ],
    };
  }
  if (!hasProblem(roster, "NO_HEADER")) return undefined;
  const cells = joinParts(...(roster.rows[0]?.cells ?? roster.columns.map(({ samples }) => samples[0])));
  return {
    text: t(`The list starts with “${cells}”. Is that a person?`, `名单的第一项是“${cells}”。这是一个人吗？`),
    answers: [
      [t("Yes, a person", "是人名"), { headerRow: 0 }],
      [t("No, a heading", "不是，是标题"), { headerRow: roster.firstRow }],
    ],
  };
}

/** Shows the next question about how to read the file or, if there is none, its problems and warnings. */
export function ReadingReport({ roster, onChange }: Omit<ReadingProps, "input">) {
  const question = findQuestion(roster);
  if (question) {
    return (
      <Alert>
        <Text size="sm">{question.text}</Text>
        <Group mt="xs" gap="xs">
          {question.answers.map(([label, patch]) => (
            <Button key={label} variant="default" onClick={() => onChange(patch)}>
              {label}
            </Button>
          ))}
        </Group>
      </Alert>
    );
  }
  const { problems, problemCount, warnings, warningCount, mergedRowCount } = roster;
  return (
    <>
      <ErrorAlert>
        {problemCount > 0 && (
          <>
            <Text size="sm" fw={600}>
              {t(
                `${formatCount(problemCount, "problem")}. Change how the file is read here, or mend it and choose it again.`,
                `发现 ${formatNumber(problemCount)} 个问题。请在此调整读取方式，或修改文件后重新选择。`,
              )}
            </Text>
            <ProblemList roster={roster} problems={problems} totalCount={problemCount} />
          </>
        )}
      </ErrorAlert>
      {warningCount + mergedRowCount > 0 && (
        <Alert color="yellow" role="note">
          {mergedRowCount > 0 && (
            <Text size="sm">
              {t(
                `${formatCount(mergedRowCount, "row repeats", "rows repeat")} a person. Each person is entered once, with the values of their last row.`,
                `有 ${formatNumber(mergedRowCount)} 行与其他行是同一人。每人只计一次，以最后一行的内容为准。`,
              )}
            </Text>
          )}
          {warningCount > 0 && <ProblemList roster={roster} problems={warnings} totalCount={warningCount} />}
        </Alert>
      )}
    </>
  );
}

interface ProblemListProps {
  roster: RosterFragment;
  problems: RosterProblemFragment[];
  totalCount: number;
}

function ProblemList({ roster, problems, totalCount }: ProblemListProps) {
  function formatLocation({ row, column }: RosterProblemFragment) {
    const header = roster.columns.find(({ index }) => index === column)?.header;
    const location = joinParts(row !== null && t(`Row ${row}`, `第 ${row} 行`), header);
    return location && location + t(": ", "：");
  }
  return (
    <>
      <List size="sm" mah={160} style={{ overflowY: "auto" }} tabIndex={0}>
        {problems.map((problem, index) => (
          <List.Item key={index}>{formatLocation(problem) + formatUserError(problem)}</List.Item>
        ))}
      </List>
      <TruncationNote shownCount={problems.length} totalCount={totalCount} />
    </>
  );
}

/** States that a list is cut. Renders nothing if it is complete. */
export const TruncationNote = ({ shownCount, totalCount }: { shownCount: number; totalCount: number }) =>
  shownCount < totalCount && (
    <Text size="xs" mt={4}>
      {t(
        `Only the first ${shownCount} of ${formatNumber(totalCount)} are listed.`,
        `共 ${formatNumber(totalCount)} 项，仅列出前 ${shownCount} 项。`,
      )}
    </Text>
  );

/** The roster's first rows, with a role selector above each column. */
export function PreviewTable({
  roster,
  onChange,
}: {
  roster: RosterFragment;
  onChange: (columns: PreviewRosterInput["columns"]) => void;
}) {
  // Roles other than IGNORED are unique, so the column that had newRole becomes EXTRA.
  const assignRole = (columnIndex: number, newRole: RosterRole) =>
    onChange(
      roster.columns.map(({ index, role }) => ({
        index,
        role: index === columnIndex ? newRole : role === newRole && role !== "IGNORED" ? "EXTRA" : role,
      })),
    );
  const invalidRows = new Set(roster.problems.map(({ row }) => row));
  return (
    <Table.ScrollContainer minWidth={0} maxHeight={320} type="native" tabIndex={0}>
      <Table stickyHeader style={{ whiteSpace: "nowrap" }}>
        <Table.Thead>
          <Table.Tr>
            <Table.Th>{t("Row", "行")}</Table.Th>
            {roster.columns.map(({ index, header, role }) => (
              <Table.Th key={index}>
                <NativeSelect
                  size="xs"
                  miw={110}
                  label={roster.headerRow > 0 ? header : t(`Column ${index + 1}`, `第 ${index + 1} 列`)}
                  data={toSelectOptions(roleLabels)}
                  value={role}
                  onChange={(event) => assignRole(index, event.currentTarget.value as RosterRole)}
                />
              </Table.Th>
            ))}
          </Table.Tr>
        </Table.Thead>
        <Table.Tbody>
          {roster.rows.map(({ row, cells }) => (
            <Table.Tr key={row} bg={invalidRows.has(row) ? "red.0" : undefined}>
              <Table.Td c="dimmed">{row}</Table.Td>
              {cells.map((cell, index) => (
                <Table.Td key={index}>{cell}</Table.Td>
              ))}
            </Table.Tr>
          ))}
        </Table.Tbody>
      </Table>
    </Table.ScrollContainer>
  );
}
