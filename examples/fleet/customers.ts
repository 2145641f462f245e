// The made-up customers of the demo. A real app has them in its database.

export interface Customer {
  readonly account: string;
  readonly name: string;
  readonly plan: 'free' | 'pro' | 'enterprise';
  readonly apiKey: string;
  readonly requestsPerSecond: number;
}

function customer(name: string, plan: Customer['plan'], requestsPerSecond: number): Customer {
  const account = name.toLowerCase().replace(/\W+/g, '-');
  return { account, name, plan, apiKey: `demo_${account}`, requestsPerSecond };
}

const TRADES = ['Bakery', 'Cycles', 'Dental', 'Studio'];
const STREETS = ['Alder', 'Birch', 'Cedar', 'Hazel', 'Maple', 'Rowan'];

export const CUSTOMERS: readonly Customer[] = [
  customer('Harbor Freightways', 'enterprise', 12),
  customer('Juniper Health', 'enterprise', 7),
  // It has outgrown its plan, so it is the one to give an override.
  customer('Acme Robotics', 'pro', 8),
  customer('Lumen Analytics', 'pro', 3),
  customer('Tidepool Games', 'pro', 2),
  customer('Pricewatch Scraper', 'free', 20),
  ...STREETS.flatMap((street, i) =>
    TRADES.map((trade, j) => customer(`${street} ${trade}`, 'free', 0.1 + 0.1 * ((i + 2 * j) % 7))),
  ),
];

export const DENIED_ADDRESS = '198.51.100.66';
