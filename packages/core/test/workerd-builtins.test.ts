import fc from 'fast-check';
import node from '../src/platform/node';
import { builtins } from '../src/platform/workerd/builtins';

const joined = (parts: string[], maxLength: number, separator = '') =>
  fc.array(fc.constantFrom(...parts), { maxLength, size: 'max' }).map((each) => each.join(separator));

function expectSame<T>(inputs: fc.Arbitrary<T>, answer: (platform: typeof builtins, input: T) => unknown) {
  fc.assert(
    fc.property(inputs, (input) => expect(answer(builtins, input)).toEqual(answer(node, input))),
    { numRuns: 1000 },
  );
}

describe('workerd answers as Node does', () => {
  test('on addresses', () => {
    const addresses = fc.oneof(
      fc.ipV4Extended(),
      fc.ipV6(),
      joined(['0', '01', '9', '255', '256', ''], 5, '.'),
      joined(['', '', '0', 'fFfF', '12345', 'g', '1.2.3.4', '1.2.3.04', '1%eth0', '1]/'], 9, ':'),
    );
    expectSame(addresses, ({ isIPv4, isIPv6 }, text) => [isIPv4(text), isIPv6(text)]);
  });

  test('on percent escapes', () => {
    const paths = joined(['a', '+', '%', '%2F', '%zz', '%c3%a9', '%c3', '%ff', '%ef%bb%bf', '%25'], 6);
    expectSame(paths, ({ unescape }, text) => unescape(text));
  });

  test('on encodings', () => {
    expectSame(joined(['a', '~?>', 'é', '😀', '\ud800', '\ufeff'], 8), (platform, text) => [
      [...platform.utf16Of(text)],
      platform.toBase64url(text),
      platform.fromBase64url(node.toBase64url(text)),
    ]);
  });

  test('on the values in messages', () => {
    const values = [
      '1m',
      1.5,
      2n,
      null,
      undefined,
      [],
      ['a', [1]],
      {},
      { password: 'x', 'a-b': { c: 1 } },
      new Date(0),
    ];
    expect(values.map(builtins.inspect)).toEqual(values.map(node.inspect));
  });
});
