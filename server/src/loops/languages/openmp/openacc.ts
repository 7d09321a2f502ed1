// What OpenACC's directives amount to in OpenMP's terms. Section numbers are those of OpenACC 3.3.
import type { Clause, Directive } from '../../ir';

const COMPUTE = ['parallel', 'kernels', 'serial'];
const KEPT = ['private', 'firstprivate', 'reduction', 'collapse', 'atomic'];
/** These place data or work, and let nothing more run at once. */
const IDLE =
  /^(?:gang|worker|vector|independent|num_gangs|num_workers|vector_length|(?:p|present_or_)?(?:copy(?:in|out)?|create)|present|no_create|deviceptr|attach|default|if|self|async|wait|device_type|dtype)$/;

export const isCompute = ({ constructs }: Directive): boolean => COMPUTE.includes(constructs[0]);

/**
 * The directive to judge, if this one says that iterations are independent (2.9), or is `atomic`. `compute` is the
 * compute construct that it is in, and `isOutermost` whether no loop directive lies between.
 */
export function fromOpenAcc(
  directive: Directive,
  compute: Directive | undefined,
  isOutermost: boolean,
): Directive | undefined {
  const { constructs, clauses, span } = directive;
  if (constructs[0] === 'atomic') return { ...directive, dialect: 'openacc' };
  const has = (name: string): boolean => clauses.some((clause) => clause.name === name);
  const kind = (isCompute(directive) ? directive : compute)?.constructs[0];
  // Under `kernels` or `auto` the compiler must prove the loop parallel by itself.
  const isChecked = has('auto') || (kind === 'kernels' && !has('independent'));
  if (constructs.at(-1) !== 'loop' || has('seq') || isChecked || kind === 'serial') return undefined;
  const inherited =
    compute && !isCompute(directive) && isOutermost ? compute.clauses.filter(({ name }) => KEPT.includes(name)) : [];
  const own = clauses.flatMap((clause): Clause[] => {
    if (clause.name !== 'tile') return IDLE.test(clause.name) ? [] : [clause];
    return [
      { ...clause, name: 'collapse', variables: [], value: { kind: 'integer', value: BigInt(clause.words.length) } },
    ];
  });
  return { dialect: 'openacc', constructs: ['parallel', 'for'], clauses: [...inherited, ...own], span };
}
