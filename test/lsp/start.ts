import { expect, onTestFinished } from 'vitest';
import { Client, type ClientOptions } from './client';

/** A client for this test alone. Afterwards the server must have logged no error, and must exit cleanly. */
export async function startClient(options?: ClientOptions) {
  const client = await Client.start(options);
  onTestFinished(async () => {
    expect(await client.stop()).toBe(0);
    expect(client.errors).toEqual([]);
  });
  return client;
}

export const SHIFT = `double a[100], b[100];
void f(void) {
  for (int i = 1; i <= 10; i++) {
    a[i + 9] = b[i];
    b[i] = a[i] + 1;
  }
}
`;

export const some = (diagnostics: unknown[]) => diagnostics.length > 0;
export const none = (diagnostics: unknown[]) => diagnostics.length === 0;
