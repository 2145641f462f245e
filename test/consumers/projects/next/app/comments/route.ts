import { limit } from '../../lib/limit';

export const POST = limit(() => new Response('saved'));
