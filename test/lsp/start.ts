import { afterAll, beforeAll, expect, onTestFinished } from 'vitest';
import { Client, type ClientOptions } from './client';

/** A client for this test alone. Afterwards the server must have logged no error, and must exit cleanly. */
export async function startClient(options?: ClientOptions) {
  const client = await Client.start(options);
  onTestFinished(() => stop(client));
  return client;
}

/** One server for a file's tests, as starting it is most of their time. Gives a way to open a document for one test. */
export function sharedServer(options?: ClientOptions) {
  let client: Client;
  let opened = 0;
  beforeAll(async () => void (client = await Client.start(options)));
  afterAll(() => stop(client));
  return (name: string, text: string, languageId?: string) => {
    const file = client.open(name.replace(/^(?![\w-]+:)/, `${++opened}/`), text, languageId);
    onTestFinished(() => file.close());
    return file;
  };
}

async function stop(client: Client) {
  expect(await client.stop()).toBe(0);
  expect(client.errors).toEqual([]);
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
