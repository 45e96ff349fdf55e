import type { GetToken, LuckydayEvent } from "@luckyday/react/core";
import type { ComponentType } from "react";
import { setLanguage } from "../shared/i18n";
import { failureMessages, type FailureCode } from "./failures";
import { defaultServer, isOriginRejected, parseServer } from "./server";
import { adoptStyles, releaseStyles } from "./styles";
import type { WidgetRoot } from "./WidgetRoot";

const connectedWidgets = new Set<WidgetElement>();

/** Returns the language of all widgets: the first one's that has a lang, or else the document's or the browser's. */
function getLanguage() {
  const element = [...connectedWidgets, document.documentElement].find(({ lang }) => lang);
  return element?.lang ?? navigator.language;
}

/** The base class of the custom elements. It renders a component of @luckyday/react in its shadow root. */
export abstract class WidgetElement extends HTMLElement {
  static readonly observedAttributes = ["server", "token", "lang"];

  static {
    new MutationObserver(() => WidgetElement.#scheduleAllUpdates()).observe(document.documentElement, {
      attributeFilter: ["lang"],
    });
  }

  static #scheduleAllUpdates() {
    for (const widget of connectedWidgets) widget.#scheduleUpdate();
  }

  protected abstract loadComponent: () => Promise<ComponentType>;
  readonly #shadowRoot = this.attachShadow({ mode: "open" });
  readonly #container = this.#shadowRoot.appendChild(document.createElement("div"));
  #root: WidgetRoot | undefined;
  #getToken: GetToken | undefined;
  /** Incremented by each change, so that an update stops if it is superseded while it waits. */
  #version = 0;

  constructor() {
    super();
    this.#container.className = "container";
    // A property that was assigned before the element was upgraded shadows its accessor.
    for (const name of ["server", "token", "getToken"]) {
      if (!Object.hasOwn(this, name)) continue;
      const value: unknown = Reflect.get(this, name);
      Reflect.deleteProperty(this, name);
      Reflect.set(this, name, value);
    }
  }

  get server(): string {
    return this.getAttribute("server") || defaultServer;
  }

  set server(server: string | null | undefined) {
    this.#reflectAttribute("server", server);
  }

  get token(): string | undefined {
    return this.getAttribute("token") || undefined;
  }

  set token(token: string | null | undefined) {
    this.#reflectAttribute("token", token);
  }

  get getToken(): GetToken | undefined {
    return this.#getToken;
  }

  set getToken(getToken: GetToken | null | undefined) {
    this.#getToken = getToken ?? undefined;
    this.#scheduleUpdate();
  }

  connectedCallback() {
    connectedWidgets.add(this);
    adoptStyles(this.#shadowRoot);
    this.#scheduleUpdate();
  }

  disconnectedCallback() {
    connectedWidgets.delete(this);
    releaseStyles(this.#shadowRoot);
    if (this.lang) WidgetElement.#scheduleAllUpdates();
    this.#scheduleUpdate();
  }

  attributeChangedCallback(name: string) {
    if (name === "lang") WidgetElement.#scheduleAllUpdates();
    else this.#scheduleUpdate();
  }

  #reflectAttribute(name: string, value: string | null | undefined) {
    if (value) this.setAttribute(name, value);
    else this.removeAttribute(name);
  }

  /** Batches the changes of one task, so that a widget keeps its state when it is moved. */
  #scheduleUpdate() {
    const version = ++this.#version;
    const isCurrent = () => version === this.#version;
    queueMicrotask(() => {
      if (isCurrent()) void this.#update(isCurrent);
    });
  }

  async #update(isCurrent: () => boolean) {
    if (!this.isConnected) {
      this.#clear();
      return;
    }
    const server = parseServer(this.server);
    if (!server) {
      this.#showFailure("INVALID_SERVER");
      return;
    }

    const modules = await Promise.all([import("./WidgetRoot"), this.loadComponent()]).catch(console.error);
    if (!isCurrent()) return;
    if (!modules) {
      this.#showFailure("LOAD_FAILED");
      return;
    }

    const [{ WidgetRoot, changeLanguage }, Component] = modules;
    changeLanguage(getLanguage());
    this.#root ??= new WidgetRoot(this.#container, Component, (event) => void this.#handleEvent(event));
    await this.#root.render({ server, token: this.token, getToken: this.getToken });
  }

  async #handleEvent(event: LuckydayEvent) {
    const server = parseServer(this.server);
    const root = this.#root;
    // To a script, a CORS rejection looks like any other network error.
    const isRejected =
      event.type === "error" && event.code === "NETWORK_ERROR" && server && (await isOriginRejected(server));
    if (!isRejected) this.#dispatchWidgetEvent(event);
    else if (root === this.#root && server === parseServer(this.server)) this.#showFailure("ORIGIN_NOT_ALLOWED");
  }

  /** Dispatches detail under the name of its type: signedIn becomes luckyday-signed-in. */
  #dispatchWidgetEvent(detail: LuckydayEvent) {
    const name = `luckyday-${detail.type.replace(/[A-Z]/g, "-$&").toLowerCase()}`;
    this.dispatchEvent(new CustomEvent(name, { detail, bubbles: true, composed: true }));
  }

  #clear() {
    this.#root?.unmount();
    this.#root = undefined;
    this.#container.replaceChildren();
  }

  /** Replaces the component with a message. It uses no React, which may be what failed to load. */
  #showFailure(code: FailureCode) {
    setLanguage(getLanguage());
    const message = failureMessages[code](this.server);
    const paragraph = Object.assign(document.createElement("p"), { className: "failure", textContent: message });
    paragraph.setAttribute("role", "alert");
    this.#clear();
    this.#container.append(paragraph);
    this.#dispatchWidgetEvent({ type: "error", code, message });
  }
}
