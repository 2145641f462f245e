'use server';
import { headers } from 'next/headers';
import { redirect } from 'next/navigation';
import { limit } from '../../lib/limit';

export async function addComment() {
  const { allowed } = await limit.limiter.consume({ headers: await headers() });
  redirect(allowed ? '/saved' : '/refused');
}
