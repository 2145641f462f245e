/// <reference types="jest" />
// The names that a snippet may use without declaring them. A snippet's own declaration hides the one here.
import type { IncomingMessage, Server, ServerResponse } from 'node:http';
import type { Express, Request, RequestHandler, Response } from 'express';
import type { Store } from 'rate-limiter-kit';

declare global {
  const createLimiter: typeof import('rate-limiter-kit').createLimiter;
  const rulesFile: typeof import('rate-limiter-kit/rules').rulesFile;
  const limit: import('express').RequestHandler;
  const rateLimit: typeof import('rate-limiter-kit/express').rateLimit;
  const express: typeof import('express');
  const app: Express;
  const server: Server;
  const store: Store;
  const url: string;
  const host: string;
  const port: number;
  const ca: string;
  const sentinels: { host: string; port: number }[];
  const userId: string;
  const log: import('fastify').FastifyBaseLogger;
  const authenticate: RequestHandler;
  const checkPassword: RequestHandler;
  function accountOf(req: Request): string;
  function hasSignedInFromHere(req: Request): Promise<boolean>;
  function authorize(req: IncomingMessage, res: ServerResponse): boolean;
  function findAccount(apiKey: string | undefined): Promise<{ account: string; plan: string } | undefined>;
  function findCustomer(
    req: Request,
  ): Promise<{ org: string; quota: number | 'unlimited'; billedFrom: Date } | undefined>;
  function notifyCustomer(org: string, threshold: number): Promise<void>;
  function streamModel(): AsyncIterable<{ text: string; tokens: number }>;
  function enqueue(job: object): Promise<void>;
  function runJob(input: unknown): Promise<number>;
  function streamReply(res: Response): Promise<number>;
}
