import type { Fact } from '../../logs/entry';

const STATIC_FILE =
  /\.(?:css|m?js|map|wasm|png|jpe?g|gif|svg|ico|webp|avif|bmp|woff2?|ttf|otf|eot|mp[34]|webm|ogg)$/i;

/** Whether the path names a style, script, image, font or media file, which a browser loads along with a page. */
export function isStaticFile(path: Fact): boolean {
  return typeof path === 'string' && STATIC_FILE.test(path);
}
