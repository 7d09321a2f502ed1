/** Why an edit would be illegal, or could change results. Its message is one or two sentences for the user. */
export class Refusal extends Error {}

export function refuse(reason: string): never {
  throw new Refusal(reason);
}

export function attempt<T>(work: () => T): T | Refusal {
  try {
    return work();
  } catch (error) {
    if (error instanceof Refusal) return error;
    throw error;
  }
}

export function unlessRefused<T>(work: () => T): T | undefined {
  const result = attempt(work);
  return result instanceof Refusal ? undefined : result;
}

/** The result, or nothing if it is refused. */
export function offered<T>(work: () => T): T[] {
  const result = attempt(work);
  return result instanceof Refusal ? [] : [result];
}
