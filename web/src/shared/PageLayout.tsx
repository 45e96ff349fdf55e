import { Alert, Loader, Text } from "@mantine/core";
import type { ReactNode } from "react";
import "./components.css";
import { getErrorMessage } from "./errors";
import { selectCatalog } from "./i18n";
import { LanguageSwitch } from "./LanguageSwitch";
import { PageBanner } from "./PageBanner";
import { readPageConfig } from "./pageConfig";
import css from "./PageLayout.module.css";

const t = selectCatalog(
  { loading: "Loading", offline: "Offline. Reconnecting…", rehearsal: "Rehearsal: no real prizes are given" },
  { loading: "加载中", offline: "连接已断开，正在重连…", rehearsal: "彩排：不发放真实奖品" },
);

interface PageLayoutProps {
  title: string;
  subtitle?: ReactNode;
  /** Widens the layout to fit two columns on a large viewport. */
  wide?: boolean;
  isRehearsal?: boolean;
  /** Shows a notice that stays in the viewport and moves no content. */
  isOffline?: boolean;
  children: ReactNode;
}

/** The layout of a mobile page: a banner followed by cards. */
export function PageLayout({ title, subtitle, wide, isRehearsal, isOffline, children }: PageLayoutProps) {
  const brand = readPageConfig();
  return (
    <div className={`${css.page} ${wide ? css.wide : ""}`}>
      <title>{brand.name ? `${title} · ${brand.name}` : title}</title>
      <PageBanner brand={brand} action={<LanguageSwitch />}>
        {isRehearsal && <strong className={css.rehearsal}>{t.rehearsal}</strong>}
        <h1>{title}</h1>
        {subtitle && <p>{subtitle}</p>}
      </PageBanner>
      <main className={`${css.column} ${css.cards}`}>{children}</main>
      {isOffline && (
        <p className={css.offline} role="alert">
          {t.offline}
        </p>
      )}
    </div>
  );
}

/** One card of a PageLayout. */
export function Card({ title, className = "", children }: { title?: string; className?: string; children: ReactNode }) {
  return (
    <section className={`${css.card} ${className}`} aria-label={title}>
      {title && <h2>{title}</h2>}
      {children}
    </section>
  );
}

/** Replaces a page that has no data: shows a spinner if loading, otherwise error or notFoundText. */
export function FallbackPage(props: { title: string; loading: boolean; error: unknown; notFoundText: string }) {
  return (
    <PageLayout title={props.title}>
      <Card>
        {props.loading ? (
          <Loader role="status" aria-label={t.loading} display="block" mx="auto" my="xl" />
        ) : (
          <ErrorAlert>{props.error ? getErrorMessage(props.error) : props.notFoundText}</ErrorAlert>
        )}
      </Card>
    </PageLayout>
  );
}

function scrollIntoView(element: HTMLElement | null) {
  element?.scrollIntoView({ block: "nearest" });
}

interface ErrorAlertProps {
  /** Set it if the user's action did not cause the error, so that it does not scroll the page. */
  isPassive?: boolean;
  children: string | undefined;
}

/** An error message that scrolls into view and that screen readers announce. Renders nothing if children is empty. */
export function ErrorAlert({ isPassive, children }: ErrorAlertProps) {
  return children ? (
    <Alert
      key={children}
      ref={isPassive ? undefined : scrollIntoView}
      className={css.errorAlert}
      color="red"
      role="alert"
    >
      {children}
    </Alert>
  ) : null;
}

/** A list of ListItems, or emptyText if there are none. */
export function ItemList({ emptyText, children }: { emptyText?: string; children: ReactNode[] }) {
  return children.length > 0 ? (
    <ul className={css.itemList}>{children}</ul>
  ) : (
    emptyText && <Text c="dimmed">{emptyText}</Text>
  );
}

/** A list item with title, detail below it, and children at its end. */
export function ListItem({ title, detail, children }: { title: ReactNode; detail?: ReactNode; children?: ReactNode }) {
  return (
    <li>
      <div className={css.itemText}>
        <Text fw={600}>{title}</Text>
        <Text component="div" size="sm" c="dimmed">
          {detail}
        </Text>
      </div>
      <div className={css.itemEnd}>{children}</div>
    </li>
  );
}
