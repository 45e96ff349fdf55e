import { Button, Loader, Stack } from "@mantine/core";
import { lazy, type ComponentType } from "react";
import { getErrorMessage } from "./errors";
import { selectCatalog } from "./i18n";
import { Card, ErrorAlert } from "./PageLayout";

const t = selectCatalog({ loading: "Loading", reload: "Reload" }, { loading: "加载中", reload: "重新加载" });

/** Replaces a section that has no data: shows error if it is set, otherwise a spinner. */
export function SectionFallback({ error }: { error?: unknown }) {
  return (
    <Card>
      {error ? (
        <ErrorAlert isPassive>{getErrorMessage(error)}</ErrorAlert>
      ) : (
        <Loader role="status" aria-label={t.loading} display="block" mx="auto" my="xl" />
      )}
    </Card>
  );
}

/** Like lazy, but an import that fails, when offline or after an upgrade, renders a reload button. */
export function createLazySection<Props extends object>(
  importSection: () => Promise<{ default: ComponentType<Props> }>,
) {
  return lazy<ComponentType<Props>>(() =>
    importSection().catch((error: unknown) => ({
      default: () => (
        <Stack>
          <SectionFallback error={error} />
          <Button onClick={() => location.reload()}>{t.reload}</Button>
        </Stack>
      ),
    })),
  );
}
