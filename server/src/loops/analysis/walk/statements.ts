import type { Assignment, Statement } from '../../ir';
import { TRUE } from '../../math/formula';
import { reentryGuard } from '../model/guards';
import { isRegister } from '../model/locations';
import { assign, convert, evaluate, evaluateCondition, perform, withUpdate } from './expressions';
import { runLoop } from './loops';
import { outlineOf } from './outline';
import { arrive, branch, jump } from './paths';
import { storePlainReal, storesPlainReal } from './reals';
import { executeRegion } from './regions';
import { Stencil } from './stencil';
import { conditionalUpdateIn } from './updates';
import type { Walk } from './walk';

export const RETURN = '<return>';

export function execute(walk: Walk, statements: readonly Statement[]): void {
  let stencil: Stencil | undefined;
  for (let at = 0; at < statements.length; at++) {
    const statement = statements[at];
    const expression = statement.kind === 'evaluate' && walk.state.live ? statement.expression : undefined;
    if (expression?.kind === 'assign' && !walk.showsRereads && storesPlainReal(walk, expression))
      storePlainReal(walk, expression, (stencil ??= new Stencil(walk)));
    else {
      stencil = undefined;
      executeOne(walk, statement);
    }
  }
}

function executeOne(walk: Walk, statement: Statement): void {
  const { live } = walk.state;
  switch (statement.kind) {
    case 'evaluate':
      if (live) perform(walk, statement.expression);
      return;
    case 'declare': {
      const { variable, scopeEnd } = statement;
      if (variable.storage === 'local')
        walk.frame.locals.set(variable.id, walk.newBase('variable', variable.name, { variable, scopeEnd }));
      return;
    }
    case 'if':
      return executeIf(walk, statement);
    case 'loop':
      return runLoop(walk, statement);
    case 'goto':
      return jump(walk, walk.frame, statement.label, statement.span);
    case 'label':
      arrive(walk, statement.label);
      if (outlineOf(walk.frame.routine).reentries.has(statement.label)) reenter(walk, statement.label);
      return;
    case 'return': {
      const value = live && statement.value && evaluate(walk, statement.value);
      const { result } = walk.frame;
      if (value && result) walk.state.values.set(result, convert(walk, value, result.variable!.type));
      return jump(walk, walk.frame, RETURN, statement.span);
    }
    case 'stop':
      return jump(walk, null, '', statement.span);
    case 'region':
      return walk.threading ? walk.threading.runRegion(walk, statement) : executeRegion(walk, statement);
  }
}

function executeIf(walk: Walk, statement: Statement & { kind: 'if' }): void {
  const update = walk.state.live ? conditionalUpdateIn(statement) : undefined;
  const span = walk.frame.site?.span ?? statement.span;
  const condition = walk.state.live
    ? withUpdate(update, () => evaluateCondition(walk, statement.condition, false, span))
    : TRUE;
  const runThen = (): void => {
    if (!update || !walk.state.live) return execute(walk, statement.then);
    assign(walk, (statement.then[0] as { expression: Assignment }).expression, { operator: update.operator });
  };
  branch(walk, condition, span, runThen, () => execute(walk, statement.otherwise));
}

/** A label that a backward jump leads to heads a loop of unknown shape: nothing that may change in it is kept. */
function reenter(walk: Walk, label: string): void {
  walk.upheavals++;
  walk.firstReentry = Math.min(walk.firstReentry, walk.clock);
  walk.state = { ...walk.state, guard: reentryGuard(walk.iteration, walk.anyCondition()), live: true };
  const { routine, loopNode } = walk.frame;
  const outer = outlineOf(routine);
  const inner = loopNode && outlineOf(loopNode.body);
  const { assigned, handedOut } = inner && inner.jumps.get(label) === outer.jumps.get(label) ? inner : outer;
  walk.store([{ kind: 'everything' }]);
  const changing = [...assigned, ...handedOut].map((variable) => walk.locate(variable)).filter(isRegister);
  // What the code declares itself, or changes through a pointer, is among the values held.
  const others = walk.state.values.keys((base) => base.depth >= walk.depth && base.madeAt > walk.frame.startedAt);
  for (const base of new Set([...changing.map((location) => location.base), ...others])) walk.forget(base);
}
