import { ApolloProvider } from "@apollo/client/react";
import { MantineProvider } from "@mantine/core";
import type { ReactNode } from "react";
import type { Client } from "./client";
import { ClientContext } from "./clientContext";
import "./mantineGlobals.css";
import { renderPage } from "./render";
import { theme } from "./theme";

/** Renders page with the theme and, if it is set, client. */
export function mountPage(page: ReactNode, client?: Client) {
  renderPage(
    <MantineProvider theme={theme} forceColorScheme="light">
      {client ? (
        <ClientContext value={{ client }}>
          <ApolloProvider client={client}>{page}</ApolloProvider>
        </ClientContext>
      ) : (
        page
      )}
    </MantineProvider>,
  );
}
