import { encodeUint, hashHex, type Pool } from "./receipt";

/** Weighted sampling without replacement from a pool. A Fenwick tree of the weights makes each sample O(log n). */
export class WeightedSampler {
  private readonly indexByTicket: Map<string, number>;
  private readonly fenwickTree: Float64Array;
  private readonly totalWeight: number;

  constructor(private readonly pool: Pool) {
    this.indexByTicket = new Map(pool.tickets.map((ticket, index) => [ticket, index]));
    this.totalWeight = pool.weights.reduce((sum, weight) => sum + weight, 0);
    const fenwickTree = (this.fenwickTree = new Float64Array(pool.weights.length + 1));
    fenwickTree.set(pool.weights, 1);
    for (let node = 1; node < fenwickTree.length; node++) {
      const parent = node + (node & -node);
      if (parent < fenwickTree.length) fenwickTree[parent] = (fenwickTree[parent] ?? 0) + (fenwickTree[node] ?? 0);
    }
  }

  hasTicket(ticket: string) {
    return this.indexByTicket.has(ticket);
  }

  /** Returns the `count` winners that seed selects, skipping excluded, or fewer if the pool is exhausted. */
  sampleWinners(seed: string, count: number, excluded: Set<string>) {
    const fenwickTree = this.fenwickTree.slice();
    let totalWeight = this.totalWeight;
    const removeEntry = (index: number) => {
      const weight = this.pool.weights[index] ?? 0;
      totalWeight -= weight;
      for (let node = index + 1; node < fenwickTree.length; node += node & -node)
        fenwickTree[node] = (fenwickTree[node] ?? 0) - weight;
    };
    for (const ticket of excluded) {
      const index = this.indexByTicket.get(ticket);
      if (index !== undefined) removeEntry(index);
    }

    const winners: string[] = [];
    while (winners.length < count && totalWeight > 0) {
      const target = BigInt(`0x${hashHex(seed + encodeUint(4, winners.length))}`) % BigInt(totalWeight);
      const index = findIndexByCumulativeWeight(fenwickTree, Number(target));
      winners.push(this.pool.tickets[index] ?? "");
      removeEntry(index);
    }
    return winners;
  }
}

/** Returns the first index at which the cumulative weight exceeds target. */
function findIndexByCumulativeWeight(fenwickTree: Float64Array, target: number) {
  let index = 0;
  for (let step = 2 ** (31 - Math.clz32(fenwickTree.length)); step > 0; step >>= 1) {
    const sum = fenwickTree[index + step] ?? Infinity;
    if (sum <= target) {
      target -= sum;
      index += step;
    }
  }
  return index;
}
