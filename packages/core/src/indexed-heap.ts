/** A binary heap from which any item can be removed, because each item keeps its index in the field `Index`. */
export class IndexedHeap<Index extends string, Item extends Record<Index, number>> {
  private readonly items: Item[] = [];

  constructor(
    private readonly indexField: Index,
    private readonly comesFirst: (a: Item, b: Item) => boolean,
  ) {}

  get top(): Item | undefined {
    return this.items[0];
  }

  add(item: Item): void {
    this.place(item, this.items.length);
  }

  /** Does nothing if the item is not in the heap. */
  remove(item: Item): void {
    if (this.items[item[this.indexField]] !== item) return;
    const last = this.items.pop()!;
    if (last !== item) this.place(last, item[this.indexField]);
  }

  /** Puts the item at `index`, then moves it up or down until the heap is in order. */
  private place(item: Item, index: number): void {
    const { items } = this;
    for (;;) {
      let next = (index - 1) >> 1;
      if (index === 0 || !this.precedes(item, items[next])) {
        next = index * 2 + 1;
        if (this.precedes(items[next + 1], items[next])) next++;
        if (!this.precedes(items[next], item)) return this.set(index, item);
      }
      this.set(index, items[next]!);
      index = next;
    }
  }

  private precedes(a: Item | undefined, b: Item | undefined): boolean {
    return a !== undefined && b !== undefined && this.comesFirst(a, b);
  }

  private set(index: number, item: Item): void {
    this.items[index] = item;
    (item as Record<Index, number>)[this.indexField] = index;
  }
}
