import type { OperationVariables, TypedDocumentNode } from "@apollo/client";
import { Button, Group, Table, Text, VisuallyHidden } from "@mantine/core";
import { useState, type ReactNode } from "react";
import { formatNumber } from "../../shared/i18n";
import type { PageInfoFragment } from "../generated";
import { Actions, type ActionList } from "./Actions";
import { pollIntervalMs, useUncachedQuery } from "./api";
import css from "./kit.module.css";
import { EmptyState, QueryFallback } from "./layout";
import { t } from "./text";

export type Column<Row> = [header: string, cell: (row: Row) => ReactNode];

interface TableOptions<Row> {
  columns: Column<Row>[];
  actions?: (row: Row) => ActionList;
  /** Shown instead of the table when there are no rows. */
  emptyText: string;
}

/** A table of rows that are already loaded. */
export function DataTable<Row extends object>({
  rows,
  columns,
  actions,
  emptyText,
}: { rows: Row[] } & TableOptions<NoInfer<Row>>) {
  if (rows.length === 0) return <EmptyState>{emptyText}</EmptyState>;
  return (
    <Table.ScrollContainer minWidth={0} type="native" tabIndex={0}>
      <Table className={css.table}>
        <Table.Thead>
          <Table.Tr>
            {columns.map(([header]) => (
              <Table.Th key={header}>{header}</Table.Th>
            ))}
            {actions && (
              <Table.Th>
                <VisuallyHidden>{t("Actions", "操作")}</VisuallyHidden>
              </Table.Th>
            )}
          </Table.Tr>
        </Table.Thead>
        <Table.Tbody>
          {rows.map((row, index) => (
            <Table.Tr key={"id" in row ? String(row.id) : index}>
              {columns.map(([header, renderCell]) => (
                <Table.Td key={header} data-label={header}>
                  {renderCell(row)}
                </Table.Td>
              ))}
              {actions && (
                <Table.Td>
                  <Actions actions={actions(row)} variant="subtle" size="compact-sm" />
                </Table.Td>
              )}
            </Table.Tr>
          ))}
        </Table.Tbody>
      </Table>
    </Table.ScrollContainer>
  );
}

interface ConnectionOptions<Data, Variables, Row> {
  query: TypedDocumentNode<Data, Variables>;
  variables: NoInfer<Variables>;
  selectConnection: (
    data: NoInfer<Data>,
  ) => { nodes: Row[]; pageInfo: PageInfoFragment; totalCount: number } | undefined;
  /** Whether a search or a filter is applied. */
  isFiltered?: boolean;
  /** Whether to poll, for a list that other clients change. */
  shouldPoll?: boolean;
}

/** A paginated table of any GraphQL connection. query must take `$after`. */
export function PagedTable<Data, Variables extends OperationVariables, Row extends object>({
  query,
  variables,
  selectConnection,
  isFiltered,
  shouldPoll,
  ...tableOptions
}: ConnectionOptions<Data, Variables, Row> & TableOptions<Row>) {
  // Cursors are valid only for the variables that produced them, so new variables reset to the first page.
  const variablesKey = JSON.stringify(variables);
  const [cursorHistory, setCursorHistory] = useState({ variablesKey, cursors: [] as (string | null)[] });
  const cursors = cursorHistory.variablesKey === variablesKey ? cursorHistory.cursors : [];
  const { data, error } = useUncachedQuery(
    query,
    { ...variables, after: cursors.at(-1) },
    shouldPoll ? pollIntervalMs : 0,
  );

  const page = data && selectConnection(data);
  if (!page || error) return <QueryFallback error={error} />;
  const { hasNextPage, endCursor } = page.pageInfo;
  const total = formatNumber(page.totalCount);
  return (
    <>
      <DataTable
        {...tableOptions}
        rows={page.nodes}
        emptyText={
          isFiltered || cursors.length > 0 ? t("Nothing matches.", "没有符合条件的结果。") : tableOptions.emptyText
        }
      />
      {(hasNextPage || cursors.length > 0) && (
        <Group gap="xs">
          <Text size="sm" c="dimmed" mr="auto">
            {t(`Page ${cursors.length + 1} · ${total} in all`, `第 ${cursors.length + 1} 页 · 共 ${total} 条`)}
          </Text>
          <Button
            variant="default"
            size="xs"
            disabled={cursors.length === 0}
            onClick={() => setCursorHistory({ variablesKey, cursors: cursors.slice(0, -1) })}
          >
            {t("Previous", "上一页")}
          </Button>
          <Button
            variant="default"
            size="xs"
            disabled={!hasNextPage || endCursor === cursors.at(-1)}
            onClick={() => setCursorHistory({ variablesKey, cursors: [...cursors, endCursor] })}
          >
            {t("Next", "下一页")}
          </Button>
        </Group>
      )}
    </>
  );
}
