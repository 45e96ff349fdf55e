import { ApolloProvider } from "@apollo/client/react";
import { useContext, type ComponentType } from "react";
import { useClientContext } from "../../../src/shared/clientContext";
import { useLanguage } from "./language";
import { ProviderContext } from "./providerContext";
import { ThemeScope } from "./ThemeScope";
import { useSiteAccent } from "./useSiteAccent";

/** Returns Content as a public component: themed, bound to Luckyday's Apollo client, and reset for each member. */
export function withScope<Props extends object>(Content: ComponentType<Props>) {
  function ThemedContent(props: Props & { className?: string }) {
    const { sessionId, loadSiteAccent } = useContext(ProviderContext);
    // A server knows neither the language nor the member, so it renders an empty element.
    const isInBrowser = useLanguage() !== undefined;
    const siteAccent = useSiteAccent(isInBrowser && loadSiteAccent);
    return (
      <ThemeScope className={`luckyday-component ${props.className ?? ""}`} siteAccent={siteAccent}>
        {isInBrowser && <Content key={sessionId} {...props} />}
      </ThemeScope>
    );
  }
  return function ScopedComponent(props: Props & { className?: string }) {
    return (
      <ApolloProvider client={useClientContext().client}>
        <ThemedContent {...props} />
      </ApolloProvider>
    );
  };
}
