import type { LoopDependence, LoopTrace } from '../../../../server/src/protocol/trace';

const VERBS = { flow: ['read', 'wrote'], anti: ['overwrote', 'read'], output: ['overwrote', 'wrote'] };

export function describeDependence({ iterations }: LoopTrace, dependence: LoopDependence): string {
  const { source, sink, kind, element, outOfOrder } = dependence;
  const [later, earlier] = VERBS[kind];
  return `${iterations[sink].label} ${later} ${element} ${outOfOrder ? 'before' : 'after'} ${iterations[source].label} ${earlier} it`;
}
