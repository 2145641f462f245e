// A field that takes any `string` cannot refuse one literal. So a call infers `N`, the attribute names written in it,
// under the constraint `AttrName<R>`, where `R` is what `attrs` returns. If one name is wrong, TypeScript sets `N` to
// the whole constraint. That includes '', and on seeing it the fields take only the right names.
//
// In a user's generic function a conditional type stays unresolved and takes nothing, but `keyof` one is read from the
// type parameter's constraint. That is what `Shape` and `TextIfRight` are for.

/** Any text, without absorbing the other members of a union. */
type AnyText = string & {};
type AnyKeys = Record<string, unknown>;

type KeysOfEach<T> = T extends object ? `${keyof T & (string | number)}` : never;
type Shape<T> = T extends object ? (keyof T extends never ? AnyKeys : T) : AnyKeys;
type AwaitedShape<R> = R extends PromiseLike<infer T> ? Shape<T> : Shape<R>;

/** The names in all the shapes that `R` may have, or any text if it shows none. */
export type AttrName<R> = '' | KeysOfEach<Awaited<R>> | (keyof AwaitedShape<R> & string);

/** `N` without the empty name. Nothing is inferred through it. */
type Known<N> = Exclude<N, ''> extends infer Name extends string ? Name : never;
type TextIfRight<N> = keyof (N extends '' ? object : AnyKeys) & AnyText;

/** What may be written in the fields that name an attribute. */
export type Naming = {
  /** In `by`. */
  name: string;
  /** In `key`. */
  reference: `attr:${string}`;
  /** Where other text is valid too: digits, a date or a time zone. */
  text: string;
};

/** Collects the names of one call in `N`. A name that is only known at run time adds nothing to it. */
export type CheckedNaming<N extends string> = {
  name: ('' extends N ? Known<N> : `${N}`) | TextIfRight<N>;
  reference: ('' extends N ? `attr:${Known<N>}` : `attr:${N}` | `attr:${string}`) | `attr:${TextIfRight<N>}`;
  text:
    | ('' extends N ? `attr:${Known<N>}` | 'unlimited' | Capitalize<string> : `attr:${N}` | `attr:${string}`)
    | TextIfRight<N>;
};

/** Takes no value. It starts `N` at `never`, so that a computed name alone does not make it `string`. */
export type NoNames<N extends string> = N extends never ? `${N}` : never;

/** Infers `R` apart from `A`, which holds only one of several shapes. */
export type AttrsSource<Req, R, N extends string> = { attrs?: ((request: Req) => R) | NoNames<N> };
