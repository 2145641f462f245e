/** The parts of a combined key. Any other key is its own only part. */
export function partsOfKey(key: string): string[] {
  if (!key.startsWith('["')) return [key];
  try {
    const parts = JSON.parse(key) as unknown[];
    return parts.length > 1 && parts.every((part) => typeof part === 'string') ? parts : [key];
  } catch {
    return [key];
  }
}

export function isHash(key: string): boolean {
  return /^~h:[\w-]{22}$/.test(key);
}
