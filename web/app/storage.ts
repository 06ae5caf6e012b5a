/** Several hubs can share an origin, each under its own path. */
export const STORAGE_PREFIX = `collabhub:${new URL(".", location.href).pathname}:`;

/** Remembers strings. Where the browser's storage is blocked or full, they last until a reload. */
class Memory {
  readonly #storage: () => Storage;
  readonly #unstored = new Map<string, string>();

  constructor(storage: () => Storage) {
    this.#storage = storage;
  }

  /** Whether what was set will be there after a reload. */
  get lasts(): boolean {
    return this.#unstored.size === 0;
  }

  get(name: string): string | undefined {
    try {
      return (
        this.#unstored.get(name) ?? this.#storage().getItem(STORAGE_PREFIX + name) ?? undefined
      );
    } catch {
      return undefined;
    }
  }

  set(name: string, value: string): void {
    try {
      this.#storage().setItem(STORAGE_PREFIX + name, value);
      this.#unstored.delete(name);
    } catch {
      this.#unstored.set(name, value);
    }
  }

  delete(name: string): void {
    this.#unstored.delete(name);
    if (this.get(name) !== undefined) this.#storage().removeItem(STORAGE_PREFIX + name);
  }
}

export const browserMemory = new Memory(() => localStorage);
export const tabMemory = new Memory(() => sessionStorage);
