/** Returns a random UUID. `crypto.randomUUID` would be missing on a page served over plain HTTP. */
export function newId(): string {
  const random = crypto.getRandomValues(new Uint8Array(36));
  return "xxxxxxxx-xxxx-4xxx-yxxx-xxxxxxxxxxxx".replace(/[xy]/g, (digit, index: number) => {
    const bits = random[index] ?? 0;
    return (digit === "x" ? bits % 16 : 8 + (bits % 4)).toString(16);
  });
}
