// What stands in for your customers and your model in these examples.
import type { Request } from 'express';

export interface Customer {
  org: string;
  plan: string;
}

export interface Completion {
  choices: { message: { role: string; content: string } }[];
  usage: { prompt_tokens: number; completion_tokens: number; total_tokens: number };
}

const CUSTOMERS = new Map<string | undefined, Customer>([
  ['Bearer acme-key', { org: 'acme', plan: 'pro' }],
  ['Bearer globex-key', { org: 'globex', plan: 'free' }],
]);

export function customerOf(req: Request): Customer | undefined {
  return CUSTOMERS.get(req.get('authorization'));
}

export async function complete(): Promise<Completion> {
  return {
    choices: [{ message: { role: 'assistant', content: 'Hello' } }],
    usage: { prompt_tokens: 200, completion_tokens: 50, total_tokens: 250 },
  };
}
