import { Alert, Group, Loader, Paper, SimpleGrid, Stack, Text, Title } from "@mantine/core";
import type { ReactNode } from "react";
import { getErrorMessage } from "../../shared/errors";
import { formatNumber } from "../../shared/i18n";
import { Actions, type ActionList } from "./Actions";
import css from "./kit.module.css";
import { t } from "./text";

interface SectionProps {
  title: string;
  description?: ReactNode;
  actions?: ActionList;
  children: ReactNode;
}

/** A console page: a heading, actions and panels. */
export function Page({ title, description, actions = [], children }: SectionProps) {
  return (
    <Stack maw={1160} mx="auto" className={css.page}>
      <title>{`${title} · Luckyday`}</title>
      <Group justify="space-between" align="start">
        <div className={css.heading}>
          <Title size="h2">{title}</Title>
          <Text component="div" c="dimmed" mt={4}>
            {description}
          </Text>
        </div>
        <Actions actions={actions} variant="filled" />
      </Group>
      {children}
    </Stack>
  );
}

/** A card on a page. */
export function Panel({ title, description, actions = [], children }: Partial<SectionProps>) {
  return (
    <Paper component="section" aria-label={title} withBorder p={{ base: "sm", sm: "lg" }} miw={0}>
      <Stack>
        {title && (
          <Group justify="space-between" align="start">
            <div className={css.heading}>
              <Title order={2} size="h4">
                {title}
              </Title>
              <Text component="div" size="sm" c="dimmed">
                {description}
              </Text>
            </div>
            <Actions actions={actions} variant="light" />
          </Group>
        )}
        {children}
      </Stack>
    </Paper>
  );
}

/** Lays out children in two columns if the container is at least 380px wide. */
export const TwoColumns = ({ children }: { children: ReactNode }) => (
  <SimpleGrid type="container" cols={{ base: 1, "380px": 2 }}>
    {children}
  </SimpleGrid>
);

/** A row of labelled statistics. */
export function StatList({ stats }: { stats: [label: string, value: number | string][] }) {
  return (
    <dl className={css.statList}>
      {stats.map(([label, value]) => (
        <div key={label}>
          <dt>{label}</dt>
          <dd>{typeof value === "number" ? formatNumber(value) : value}</dd>
        </div>
      ))}
    </dl>
  );
}

/** Renders children with detail as secondary text below. */
export const DetailText = ({ children, detail }: { children: ReactNode; detail: ReactNode }) => (
  <div>
    <div>{children}</div>
    <Text component="div" size="xs" c="dimmed">
      {detail}
    </Text>
  </div>
);

/** The message shown instead of an empty list or a missing object. */
export const EmptyState = ({ children }: { children: ReactNode }) => <p className={css.empty}>{children}</p>;

/** An error message. Renders nothing if children is empty. */
export const ErrorAlert = ({ children }: { children: ReactNode }) =>
  children ? <Alert color="red">{children}</Alert> : null;

/** Shown while a query has no data: the error if there is one, otherwise a spinner. */
export function QueryFallback({ error }: { error?: unknown }) {
  if (error) return <ErrorAlert>{getErrorMessage(error)}</ErrorAlert>;
  return <Loader role="status" aria-label={t("Loading", "加载中")} display="block" mx="auto" my="xl" />;
}
