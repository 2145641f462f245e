import fc from 'fast-check';
import parseForwarded from 'forwarded-parse';
import { forwardedFor } from '../src/forwarded';

function expected(element: string) {
  try {
    return parseForwarded(element)[0]?.for || undefined;
  } catch {
    return undefined;
  }
}

test('reads an element as forwarded-parse does', () => {
  const name = fc.constantFrom('for', 'For', 'by', 'proto', '');
  const value = fc.constantFrom(
    ...['192.0.2.1', '"192.0.2.1:80"', '"[2001:db8::1]"', '[2001:db8::1]', '_hidden', '"a\\"b"'],
    ...['"x;for=192.0.2.9"', '"open', 'a b', ''],
  );
  const pair = fc.tuple(name, value).map((parts) => parts.join('='));
  const elements = fc.tuple(fc.array(pair, { maxLength: 3 }), fc.constantFrom(';', '; ', ' ;', ';;'));
  fc.assert(
    fc.property(elements, ([pairs, separator]) => {
      const element = pairs.join(separator);
      expect(forwardedFor(element)).toBe(expected(element));
    }),
    { numRuns: 3000 },
  );
});
