/**
 * Returns `fixed` with each of the `floating` keys put back behind the nearest key that preceded
 * it in `previous` and is still there.
 */
export function arrange(
  fixed: readonly string[],
  floating: ReadonlySet<string>,
  previous: readonly string[],
): string[] {
  const start: string[] = [];
  const runs = new Map(fixed.map((key) => [key, [key]]));
  let run = start;
  for (const key of previous) {
    if (floating.has(key)) run.push(key);
    else run = runs.get(key) ?? run;
  }
  return [start, ...runs.values()].flat();
}

interface Chain {
  key: string;
  weight: number;
  before: Chain | undefined;
}

/**
 * Returns the keys that have to move to turn the order `from` into `to`. Of two keys that changed
 * places either may have moved, so it picks those of the least total `weight`.
 */
export function movedKeys(
  from: readonly string[],
  to: readonly string[],
  weight: (key: string) => number,
): string[] {
  const ranks = new Map(from.map((key, index) => [key, index + 1]));
  const common = to.filter((key) => ranks.has(key));
  // A Fenwick tree of the heaviest chain of rising ranks that ends in each range of ranks.
  const tree: (Chain | undefined)[] = new Array(from.length + 1);
  const heavier = (a?: Chain, b?: Chain) => (a && (!b || a.weight >= b.weight) ? a : b);
  const heaviestUpTo = (rank: number) => {
    let best: Chain | undefined;
    for (let at = rank; at > 0; at -= at & -at) best = heavier(best, tree[at]);
    return best;
  };
  for (const key of common) {
    const rank = ranks.get(key) as number;
    const before = heaviestUpTo(rank);
    const chain = { key, before, weight: (before?.weight ?? 0) + weight(key) };
    for (let at = rank; at <= from.length; at += at & -at) tree[at] = heavier(tree[at], chain);
  }
  const moved = new Set(common);
  for (let link = heaviestUpTo(from.length); link; link = link.before) moved.delete(link.key);
  return [...moved];
}

/** Returns the nearest key before `index` that is `wanted`, or `null` for the start. */
export function keyBefore(
  order: readonly string[],
  index: number,
  wanted: (key: string) => boolean = () => true,
): string | null {
  for (let at = index - 1; at >= 0; at--) {
    const key = order[at] as string;
    if (wanted(key)) return key;
  }
  return null;
}

/** Returns `order` with `key` behind `after`, or at the end if that is gone. */
export function placeAfter(order: readonly string[], key: string, after: string | null): string[] {
  const others = order.filter((other) => other !== key);
  others.splice(after === null ? 0 : others.indexOf(after) + 1 || others.length, 0, key);
  return others;
}
