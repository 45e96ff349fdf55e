import { createContext, useContext } from "react";
import type { Client } from "./client";

/** A failed operation, as it is shown to the user. */
export interface OperationFailure {
  /** A user error's code, a GraphQL error's extensions.code, or NETWORK_ERROR if there was no response. */
  code: string;
  /** The text in the user's language. */
  message: string;
}

interface ClientContextValue {
  client: Client;
  onError?: (failure: OperationFailure) => void;
}

/** Separate from Apollo's context, which in another app holds that app's client. */
export const ClientContext = createContext<ClientContextValue | undefined>(undefined);

export function useClientContext() {
  const value = useContext(ClientContext);
  if (!value) throw new Error("Luckyday's hooks and components must be rendered inside a LuckydayProvider.");
  return value;
}

export const useConnection = () => useClientContext().client.connection;
