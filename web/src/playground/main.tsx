// GraphiQL 4, because later versions depend on the Monaco editor, which would add megabytes to the binary.
import { createGraphiQLFetcher } from "@graphiql/toolkit";
import { GraphiQL } from "graphiql";
import "graphiql/style.css";
import { createRoot } from "react-dom/client";
import { Connection } from "../shared/connection";
import { loadToken } from "../shared/token";
import { patchAccessibility } from "./accessibility";
import "./playground.css";
import { loadExampleTabs } from "./tabs";

const token = loadToken("playground");
// An `authorization` header in the Headers editor overrides this one.
const headers = token ? { authorization: `Bearer ${token}` } : undefined;
const { graphqlUrl, socketUrl } = new Connection();
const fetcher = createGraphiQLFetcher({
  url: graphqlUrl,
  subscriptionUrl: socketUrl,
  headers,
  wsConnectionParams: headers,
  enableIncrementalDelivery: false,
});

const secondWindowUrl = location.pathname + (token ? `#token=${token}` : "");

const root = document.body.appendChild(document.createElement("main"));
patchAccessibility(root);
createRoot(root).render(
  <GraphiQL
    fetcher={fetcher}
    defaultTabs={await loadExampleTabs(token)}
    storage={sessionStorage}
    defaultEditorToolsVisibility
  >
    <GraphiQL.Logo>
      {/* The new window has its own sessionStorage, so its examples use the newest running activity. */}
      <button type="button" className="second-window" onClick={() => open(secondWindowUrl, "_blank", "noopener,popup")}>
        Second window
      </button>
      Luckyday
    </GraphiQL.Logo>
  </GraphiQL>,
);
