import { Button } from "@mantine/core";
import type { ReactNode } from "react";
import { getErrorMessage } from "../../../src/shared/errors";
import { ErrorAlert, ItemList } from "../../../src/shared/PageLayout";
import { useAction } from "../../../src/shared/useAction";
import type { PageInfoFragment } from "./generated";
import { t } from "./texts";

interface PagedListProps<Node> {
  nodes: Node[] | undefined;
  /** Why the first page failed to load. */
  error: unknown;
  hasMore: boolean;
  loadMore: () => Promise<unknown>;
  emptyText: string;
  children: (node: Node) => ReactNode;
}

/** Returns the props of a PagedList for page, a connection in the data of query. It needs a policy in cache.ts. */
export const getPagingProps = <Node,>(
  query: { error?: unknown; fetchMore: (options: { variables: { after?: string | null } }) => Promise<unknown> },
  page: { nodes: Node[]; pageInfo: PageInfoFragment } | undefined,
) => ({
  nodes: page?.nodes,
  error: query.error,
  hasMore: page?.pageInfo.hasNextPage ?? false,
  loadMore: () => query.fetchMore({ variables: { after: page?.pageInfo.endCursor } }),
});

/** The nodes of a connection, with a button that appends the next page. */
export function PagedList<Node>({ nodes, error, hasMore, loadMore, emptyText, children }: PagedListProps<Node>) {
  const { runAction, isPending, errorMessage } = useAction();
  const loadNextPage = () => runAction(() => loadMore().then(() => undefined));
  return (
    <>
      {nodes && <ItemList emptyText={emptyText}>{nodes.map(children)}</ItemList>}
      <ErrorAlert isPassive={Boolean(error)}>{error ? getErrorMessage(error) : errorMessage}</ErrorAlert>
      {hasMore && (
        <Button variant="subtle" fullWidth loading={isPending} onClick={() => void loadNextPage()}>
          {t.showMore}
        </Button>
      )}
    </>
  );
}
