import { ApolloClient, HttpLink, InMemoryCache } from "@apollo/client";
import { ApolloProvider } from "@apollo/client/react";
import "@luckyday/react/styles.css";
import { StrictMode } from "react";
import { createRoot } from "react-dom/client";
import { App } from "./App";
import "./styles.css";

// The store's own client. LuckydayProvider has a separate one.
const storeClient = new ApolloClient({ link: new HttpLink({ uri: "/api/graphql" }), cache: new InMemoryCache() });

const rootElement = document.getElementById("root");
if (!rootElement) throw new Error("index.html has no #root element");
createRoot(rootElement).render(
  <StrictMode>
    <ApolloProvider client={storeClient}>
      <App />
    </ApolloProvider>
  </StrictMode>,
);
