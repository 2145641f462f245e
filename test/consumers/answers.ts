/** Sends one request after another. */
export async function statuses(count: number, url: string, init?: RequestInit) {
  const all: number[] = [];
  while (all.length < count) {
    const response = await fetch(url, init);
    await response.arrayBuffer();
    all.push(response.status);
  }
  return all;
}

/** The limiter's own 429, and not one that the framework made of it. */
export async function expectRefusal(answer: Promise<Response>, limit: number) {
  const response = await answer;
  expect(response.status).toBe(429);
  expect(Object.fromEntries(response.headers)).toMatchObject({
    'x-ratelimit-limit': `${limit}`,
    'x-ratelimit-remaining': '0',
    'retry-after': expect.stringMatching(/^\d+$/),
  });
  expect(await response.text()).toMatch(/too many requests/i);
}
