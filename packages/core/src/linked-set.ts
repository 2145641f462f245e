interface Link<T> {
  readonly item: T;
  previous: Link<T> | undefined;
  next: Link<T> | undefined;
}

/** An ordered set with constant-time steps. V8's own `Set` finds its first item by passing every deleted one. */
export class LinkedSet<T> {
  private readonly links = new Map<T, Link<T>>();
  private head: Link<T> | undefined;
  private tail: Link<T> | undefined;

  get first(): T | undefined {
    return this.head?.item;
  }

  get last(): T | undefined {
    return this.tail?.item;
  }

  get size(): number {
    return this.links.size;
  }

  has(item: T): boolean {
    return this.links.has(item);
  }

  after(item: T): T | undefined {
    return this.links.get(item)?.next?.item;
  }

  add(item: T): void {
    if (this.links.has(item)) return;
    const link = { item, previous: this.tail, next: undefined };
    if (this.tail === undefined) this.head = link;
    else this.tail.next = link;
    this.links.set(item, (this.tail = link));
  }

  delete(item: T): void {
    const link = this.links.get(item);
    if (link === undefined) return;
    this.links.delete(item);
    if (link.previous === undefined) this.head = link.next;
    else link.previous.next = link.next;
    if (link.next === undefined) this.tail = link.previous;
    else link.next.previous = link.previous;
  }
}
