// What OpenACC's directives amount to in OpenMP's terms. Section numbers are those of OpenACC 3.3.
import type { Clause, Directive } from '../../ir';

const COMPUTE = ['parallel', 'kernels', 'serial'];
const KEPT = ['private', 'firstprivate', 'reduction', 'collapse', 'atomic', 'async', 'wait'];
const SIZES = ['num_gangs', 'num_workers', 'vector_length'];
const MAPS = /^(?:copy(?:in|out)?|create)$/;
/** These place data or work, and let nothing more run at once. */
const IDLE =
  /^(?:gang|worker|vector|independent|num_gangs|num_workers|vector_length|(?:p|present_or_)?(?:copy(?:in|out)?|create)|present|no_create|deviceptr|attach|default|if|self|device_type|dtype)$/;

export const isCompute = ({ constructs }: Directive): boolean => COMPUTE.includes(constructs[0]);

/**
 * The directive to judge, if this one says that iterations are independent (2.9), or is `atomic` or `wait`. `compute` is the
 * compute construct that it is in, and `isOutermost` whether no loop directive lies between.
 */
export function fromOpenAcc(
  directive: Directive,
  compute: Directive | undefined,
  isOutermost: boolean,
): Directive | undefined {
  const { constructs, clauses, span } = directive;
  if (constructs[0] === 'atomic') return { ...directive, dialect: 'openacc' };
  if (constructs[0] === 'wait') {
    const queues = clauses.find(({ name }) => name === 'wait') ?? { name: 'wait', words: [], variables: [], span };
    return { dialect: 'openacc', constructs: ['queue-wait'], clauses: [queues], span };
  }
  const has = (name: string): boolean => clauses.some((clause) => clause.name === name);
  const region = isCompute(directive) ? directive : compute;
  const kind = region?.constructs[0];
  const sizeOf = (name: string): string | undefined =>
    region?.clauses.find((clause) => clause.name === name)?.words.join();
  // Under `kernels` or `auto` the compiler must prove the loop parallel by itself.
  const isChecked = has('auto') || (kind === 'kernels' && !has('independent'));
  if (constructs.at(-1) !== 'loop' || has('seq') || isChecked || kind === 'serial') return undefined;
  const inherited =
    compute && !isCompute(directive) && isOutermost ? compute.clauses.filter(({ name }) => KEPT.includes(name)) : [];
  const own = clauses.flatMap((clause): Clause[] => {
    // Data that is on the device already is not copied, so only the length of a section can be held against its use.
    if (MAPS.test(clause.name)) return [{ ...clause, name: 'map', modifier: 'tofrom' }];
    if (clause.name !== 'tile') return IDLE.test(clause.name) ? [] : [clause];
    return [
      { ...clause, name: 'collapse', variables: [], value: { kind: 'integer', value: BigInt(clause.words.length) } },
    ];
  });
  if (SIZES.every((name) => sizeOf(name) === '1'))
    own.push({ name: 'num_threads', words: [], variables: [], value: { kind: 'integer', value: 1n }, span });
  // The loops of one `parallel` block are dealt out to the same gangs. The clause's span names that block.
  const isInBlock = kind === 'parallel' && compute?.constructs.length === 1 && !isCompute(directive) && isOutermost;
  const isForGangs = has('gang') || !(has('worker') || has('vector'));
  const gangs: Clause[] =
    isInBlock && isForGangs && sizeOf('num_gangs') !== '1'
      ? [{ name: 'gangs', words: [], variables: [], span: compute.span }]
      : [];
  // Every gang runs the whole of any other loop. Compilers start one gang for a region that is only that loop.
  const gangCount = sizeOf('num_gangs');
  const isFirstLoop = isInBlock || (kind === 'parallel' && isCompute(directive));
  if (isFirstLoop && !isForGangs && (gangCount === undefined ? isInBlock : gangCount !== '1'))
    gangs.push({ name: 'every-gang', words: [], variables: [], span });
  return { dialect: 'openacc', constructs: ['parallel', 'for'], clauses: [...inherited, ...own, ...gangs], span };
}
