type KeyValueStore = Pick<Storage, "getItem" | "setItem" | "removeItem">;

/** Wraps a web storage. Values are kept in memory if it is full, blocked, as in a sandboxed frame, or absent. */
function createStore(getStorage: () => Storage): KeyValueStore {
  const unsavedValues = new Map<string, string>();
  function tryStorage<Result>(operation: (storage: Storage) => Result, onFailure?: () => void) {
    try {
      return operation(getStorage());
    } catch {
      onFailure?.();
    }
  }
  return {
    getItem: (key) => unsavedValues.get(key) ?? tryStorage((storage) => storage.getItem(key)) ?? null,
    setItem(key, value) {
      unsavedValues.delete(key);
      tryStorage(
        (storage) => storage.setItem(key, value),
        () => unsavedValues.set(key, value),
      );
    },
    removeItem(key) {
      unsavedValues.delete(key);
      tryStorage((storage) => storage.removeItem(key));
    },
  };
}

export const localStore = createStore(() => window.localStorage);
export const sessionStore = createStore(() => window.sessionStorage);
