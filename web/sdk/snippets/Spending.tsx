// #region example
import { gql, type TypedDocumentNode } from "@apollo/client";
import { useQuery } from "@apollo/client/react";
import { useLuckydayApolloClient } from "@luckyday/react";

interface Ledger {
  nodes: { id: string; amount: number }[];
  pageInfo: { hasNextPage: boolean; endCursor: string | null };
}

const spendingQuery: TypedDocumentNode<{ me: { ledger: Ledger } }, { after?: string | null }> = gql`
  query Spending($after: String) {
    me {
      id
      ledger(filter: { kinds: [SPEND, SHOP_ORDER] }, first: 20, after: $after) {
        nodes {
          id
          amount
        }
        pageInfo {
          hasNextPage
          endCursor
        }
      }
    }
  }
`;

export function Spending() {
  const { data, fetchMore } = useQuery(spendingQuery, { client: useLuckydayApolloClient() });
  if (!data) return null;
  const { nodes, pageInfo } = data.me.ledger;
  const loadMore = () => void fetchMore({ variables: { after: pageInfo.endCursor } });
  return (
    <>
      <p>{nodes.map(({ amount }) => amount).join(", ")}</p>
      {pageInfo.hasNextPage && <button onClick={loadMore}>More</button>}
    </>
  );
}
// #endregion
