export type Attrs = Readonly<Record<string, string | number | boolean | null | undefined>>;
export type Headers = Readonly<Record<string, string | string[] | undefined>>;

/** A request described without a framework. */
export type RequestFacts = {
  ip?: string | undefined;
  method?: string | undefined;
  path?: string | undefined;
  headers?: Headers | undefined;
  attrs?: Attrs | undefined;
};

/** A key for every rule, a described request, or a result's stored `key`. */
export type Subject = string | RequestFacts | { key: string };

/** Node's requests fit `RequestFacts`. These do not: attributes of any type, a Web `Request` and Hono's context. */
export type AnySubject =
  | Subject
  | (Omit<RequestFacts, 'attrs'> & { attrs: object | undefined })
  | { url?: string; headers: { get(name: string): string | null } }
  | { req: object; finalized: boolean };
