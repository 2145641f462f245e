/** `Map.groupBy`, which Node 20 lacks. */
export function groupBy<T, Group>(items: Iterable<T>, groupOf: (item: T) => Group): Map<Group, T[]> {
  const groups = new Map<Group, T[]>();
  for (const item of items) {
    const group = groupOf(item);
    if (groups.get(group)?.push(item) === undefined) groups.set(group, [item]);
  }
  return groups;
}
