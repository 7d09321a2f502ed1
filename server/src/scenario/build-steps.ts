// Resolves the names and the values in the lines of `steps` and `state` blocks.
import type { Algorithm, Value } from '../rules';
import type { ScriptStep, SiteFault, StartState } from './model';
import { memberNamed, messageNamed } from './names';
import type { SiteTable } from './names';
import { errorAt, ScenarioError } from './problems';
import type { Fact, Fault, MessagePattern, Step } from './syntax';

export function buildFault(fault: Fault, table: SiteTable): SiteFault {
  if ('site' in fault) return { kind: fault.kind, site: table.indexOf(fault.site) };
  const [site, other] = table.pairOf(
    fault.link,
    fault.kind === 'suspect' ? 'A site cannot suspect itself.' : undefined,
  );
  return { kind: fault.kind, site, other };
}

function contentOf(
  pattern: MessagePattern,
  table: SiteTable,
  algorithm: Algorithm,
): { message: string; parameters: Value[] } {
  const { name, parameters } = messageNamed(pattern.message, algorithm);
  if (parameters.length !== pattern.parameters.length) {
    const shape =
      parameters.length === 0
        ? `${name}, with no brackets`
        : `${name}(${parameters.map((each) => each.name).join(', ')})`;
    throw new ScenarioError(errorAt(pattern.message.span, 'syntax', `Write this message as ${shape}.`));
  }
  return { message: name, parameters: parameters.map(({ type }, at) => table.valueOf(pattern.parameters[at], type)) };
}

export function buildStep(step: Step, table: SiteTable, algorithm: Algorithm): ScriptStep {
  const ending = { via: step.via.map((site) => table.indexOf(site)), span: step.span };
  switch (step.kind) {
    case 'cycle':
      return { kind: 'cycle', span: step.span };
    case 'request':
    case 'release':
      return { kind: step.kind, site: table.indexOf(step.site), ...ending };
    case 'timeout': {
      const timers = algorithm.variables.filter(({ role }) => role === 'timer');
      return {
        kind: 'timeout',
        site: table.indexOf(step.site),
        timer: memberNamed(step.timer, 'timer', timers, algorithm).name,
        ...ending,
      };
    }
    case 'deliver':
    case 'lose': {
      const from = step.from && table.indexOf(step.from);
      return { kind: step.kind, ...contentOf(step, table, algorithm), from, site: table.indexOf(step.to), ...ending };
    }
    default:
      return { ...buildFault(step, table), ...ending };
  }
}

export function addFact(start: StartState, fact: Fact, table: SiteTable, algorithm: Algorithm): void {
  if (fact.kind === 'value') {
    const { name, type } = memberNamed(fact.variable, 'variable', algorithm.variables, algorithm);
    start.values.push({ site: table.indexOf(fact.site), variable: name, value: table.valueOf(fact.value, type) });
  } else if (fact.from)
    start.messages.push({
      ...contentOf(fact, table, algorithm),
      from: table.indexOf(fact.from),
      to: table.indexOf(fact.to),
    });
  else throw new ScenarioError(errorAt(fact.span, 'syntax', "Say who sent it, as in 'Token from A to B'."));
}
