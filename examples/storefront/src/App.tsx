import { useQuery } from "@apollo/client/react";
import { CheckIn, LuckydayProvider, useMember } from "@luckyday/react";
import { storeQuery } from "./operations";
import { Store } from "./Store";

/** Luckyday calls this for the first token, and again when the token expires. */
async function getToken() {
  const response = await fetch("/api/luckyday-token", { method: "POST" });
  if (!response.ok) throw new Error(`/api/luckyday-token responded with status ${response.status}`);
  return response.text();
}

export function App() {
  const { data, error } = useQuery(storeQuery);
  if (!data) return error ? <p role="alert">{error.message}</p> : <p>Loading…</p>;
  return (
    <LuckydayProvider server={data.luckydayUrl} getToken={getToken} language="en">
      <header>
        <h1>Storefront</h1>
        <Balance />
      </header>
      <main>
        <Store products={data.products} orders={data.orders} />
        <CheckIn />
      </main>
    </LuckydayProvider>
  );
}

/** The member's points. A subscription updates them when the backend grants or reverses some. */
function Balance() {
  const { member } = useMember();
  return member && <output aria-label="Balance">{member.balance} points</output>;
}
