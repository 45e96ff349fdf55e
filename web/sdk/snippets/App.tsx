// #region example
import { CheckIn, LuckydayProvider, Shop } from "@luckyday/react";
import "@luckyday/react/styles.css";

async function getToken() {
  const response = await fetch("http://localhost:3001");
  if (!response.ok) throw new Error(`The token request returned status ${response.status}.`);
  return response.text();
}

export default function App() {
  return (
    <LuckydayProvider server="http://127.0.0.1:8080" getToken={getToken} onEvent={console.log}>
      <CheckIn />
      <Shop />
    </LuckydayProvider>
  );
}
// #endregion
