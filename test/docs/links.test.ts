import { existsSync } from 'node:fs';
import { dirname, join } from 'node:path';
import Slugger from 'github-slugger';
import { PAGES, read, ROOT, tokensOf } from './manual';

function anchorsOf(page: string) {
  const slugger = new Slugger();
  return tokensOf(read(page)).flatMap((token) =>
    token.type === 'heading' ? [slugger.slug(token.text)] : [],
  );
}

const linksOf = (page: string): string[] =>
  tokensOf(read(page))
    .flatMap((token) => (token.type === 'link' || token.type === 'image' ? [token.href] : []))
    .filter((href) => !URL.canParse(href));

function resolves(page: string, href: string) {
  const [path, anchor] = href.split('#');
  const target = path ? join(dirname(page), path) : page;
  return existsSync(join(ROOT, target)) && (anchor === undefined || anchorsOf(target).includes(anchor));
}

test.each(PAGES)('every relative link in %s leads to a file and a heading', (page) => {
  expect(linksOf(page).filter((href) => !resolves(page, href))).toEqual([]);
});

test('a link to a missing file or heading is noticed', () => {
  const links = ['docs/redis.md#cluster', 'docs/redis.md#clusters', 'redis.md', '#cluster'];
  expect(links.map((href) => resolves('README.md', href))).toEqual([true, false, false, false]);
});

test('the README links to every page', () => {
  const linked = ['README.md', ...linksOf('README.md')];
  expect(PAGES.filter((page) => !linked.includes(page))).toEqual([]);
});
