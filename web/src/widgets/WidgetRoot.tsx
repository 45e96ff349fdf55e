import { LuckydayProvider, type LuckydayEvent } from "@luckyday/react/core";
import type { ComponentType } from "react";
import { createRoot, type Root } from "react-dom/client";
import { findOrCreateClient, loadInitialToken, type Credentials, type SharedClient } from "./clientPool";

export { changeLanguage } from "../../sdk/src/core/language";

/** The React root of one widget. */
export class WidgetRoot {
  private readonly root: Root;
  private sharedClient: SharedClient | undefined;
  private credentials: Credentials | undefined;

  constructor(
    container: Element,
    private readonly Component: ComponentType,
    private readonly onEvent: (event: LuckydayEvent) => void,
  ) {
    // Its own element, because unmount empties it.
    container.replaceChildren(document.createElement("div"));
    this.root = createRoot(container.children[0] as Element);
  }

  /** Renders the component for the member of credentials. It keeps its state if the server and member are the same. */
  async render(credentials: Credentials) {
    const { server, token, getToken } = credentials;
    const previous = this.credentials;
    if (previous?.server === server && previous.token === token && previous.getToken === getToken) return;
    this.credentials = credentials;
    // The member, and so the client to share, is known only from a token.
    const loadedCredentials = { ...credentials, token: token ?? (getToken && (await loadInitialToken(getToken))) };
    if (this.credentials !== credentials) return;

    const sharedClient = findOrCreateClient(loadedCredentials, this.sharedClient);
    if (sharedClient !== this.sharedClient) this.sharedClient?.removeWidget(this);
    sharedClient.addWidget(this, loadedCredentials);
    this.sharedClient = sharedClient;
    this.root.render(
      <LuckydayProvider client={sharedClient.client} onEvent={this.onEvent}>
        <this.Component />
      </LuckydayProvider>,
    );
  }

  unmount() {
    this.credentials = undefined;
    this.sharedClient?.removeWidget(this);
    this.root.unmount();
  }
}
