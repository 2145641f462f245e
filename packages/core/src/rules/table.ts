export type TableAmount = number | 'unlimited';

/** Nested one level for each attribute. An amount at an outer level holds for every value of the inner ones. */
export interface TableValues {
  readonly [value: string]: TableAmount | TableValues;
}

/** Amounts by the values of one or more attributes. */
export interface Table {
  readonly by: string | readonly string[];
  readonly values: TableValues;
  readonly default?: TableAmount | undefined;
}

export interface TableRow {
  /** The attributes and values that lead to the amount, outermost first. */
  readonly path: readonly (readonly [attr: string, value: string])[];
  readonly amount: TableAmount;
}

export function attrsOfTable({ by }: Table): readonly string[] {
  return typeof by === 'string' ? [by] : by;
}

export function tablesOf({ limit, burst }: { limit: unknown; burst?: unknown }): Table[] {
  return [limit, burst].filter((field) => typeof field === 'object') as Table[];
}

export function rowsOf(table: Table): TableRow[] {
  const attrs = attrsOfTable(table);
  const under = (values: TableValues, outer: TableRow['path']): TableRow[] =>
    Object.entries(values).flatMap(([value, amount]) => {
      const path = [...outer, [attrs[outer.length]!, value] as const];
      return typeof amount === 'object' ? under(amount, path) : [{ path, amount }];
    });
  return under(table.values, []);
}

/** What a value that is not listed gets: the default, or else the lowest amount. */
export function unlistedAmountOf(table: Table): TableAmount {
  const lower = (least: number, { amount }: TableRow): number =>
    amount === 'unlimited' ? least : Math.min(least, amount);
  return table.default ?? rowsOf(table).reduce(lower, Infinity);
}
