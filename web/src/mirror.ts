// Chromium can take a minute to put `localStorage` on disk, and loses the rest if the whole browser
// crashes. IndexedDB gets there at once, but cannot be relied on as a page closes. So both are used.

const DATABASE = "collabhub";
const STORE = "drafts";

let database: Promise<IDBDatabase> | undefined;

/** A second home for strings. Its operations happen in the order of the calls, and never reject. */
export const mirror = {
  set: (name: string, value: string) => transact((store) => store.put({ name, value })),

  remove: (name: string) => transact((store) => store.delete(name)),

  async startingWith(prefix: string): Promise<{ name: string; value: string }[]> {
    const found = await transact((store) =>
      store.getAll(IDBKeyRange.bound(prefix, `${prefix}\uffff`)),
    );
    return found ?? [];
  },
};

async function transact<T>(act: (store: IDBObjectStore) => IDBRequest<T>): Promise<T | undefined> {
  try {
    database ??= open();
    const transaction = (await database).transaction(STORE, "readwrite");
    const request = act(transaction.objectStore(STORE));
    transaction.commit();
    return await resultOf(request);
  } catch {
    // It is blocked or full, or the browser has closed it. The next call tries afresh.
    database?.then(
      (connection) => connection.close(),
      () => {},
    );
    database = undefined;
    return undefined;
  }
}

function open(): Promise<IDBDatabase> {
  const request = indexedDB.open(DATABASE);
  request.onupgradeneeded = () => request.result.createObjectStore(STORE, { keyPath: "name" });
  return resultOf(request);
}

function resultOf<T>(request: IDBRequest<T>): Promise<T> {
  return new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });
}
