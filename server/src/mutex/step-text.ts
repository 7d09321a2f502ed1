// Steps as a `steps` block spells them, and scenarios made of them.
import type { PropertyName } from '../protocol/trace';
import type { Type, Value } from '../rules';
import { DEFAULT_ALGORITHM, spellSite } from '../scenario';
import type { Scenario, StartState, Statement, StepAction } from '../scenario';
import { messageLabel, spellValue } from '../trace';

/** The statements that say what the system is, as opposed to what happens in one run of it. */
const SETTING: Statement['kind'][] = [
  'mutate',
  'sites',
  'token',
  'father',
  'fathers',
  'channels',
  'topology',
  'area',
  'range',
  'place',
  'check',
];

function spellMessage({ algorithm, sites }: Scenario, message: string, parameters: Value[]): string {
  const types = algorithm.messages.find(({ name }) => name === message)!.parameters.map(({ type }) => type);
  return messageLabel(message, types, parameters, (site) => spellSite(sites[site]));
}

export function spellStep(step: StepAction, scenario: Scenario): string {
  if (step.kind === 'cycle') return 'cycle';
  const via = step.via.map((site) => spellSite(scenario.sites[site])).join(', ');
  return spellAction(step, scenario) + (via && ` via ${via}`);
}

function spellAction(step: Exclude<StepAction, { kind: 'cycle' }>, scenario: Scenario): string {
  const name = (site: number): string => spellSite(scenario.sites[site]);
  switch (step.kind) {
    case 'request':
    case 'release':
      return `${name(step.site)} ${step.kind}s`;
    case 'timeout':
      return `${name(step.site)} times out ${step.timer}`;
    case 'suspect':
      return `${name(step.site)} suspects ${name(step.other)}`;
    case 'deliver':
    case 'lose': {
      const sender = step.from === null ? '' : ` from ${name(step.from)}`;
      return `${step.kind} ${spellMessage(scenario, step.message, step.parameters)}${sender} to ${name(step.site)}`;
    }
    case 'crash':
    case 'recover':
      return `${step.kind} ${name(step.site)}`;
    case 'cut':
    case 'join':
      return `${step.kind} ${name(step.site)}-${name(step.other)}`;
  }
}

export function stateLines({ values, messages }: StartState, scenario: Scenario): string[] {
  const name = (site: number): string => spellSite(scenario.sites[site]);
  const typeOf = (variable: string): Type => scenario.algorithm.variables.find((each) => each.name === variable)!.type;
  return [
    ...values.map(
      ({ site, variable, value }) => `${name(site)}.${variable} = ${spellValue(typeOf(variable), value, name)}`,
    ),
    ...messages.map(
      ({ message, parameters, from, to }) =>
        `${spellMessage(scenario, message, parameters)} from ${name(from)} to ${name(to)}`,
    ),
  ];
}

const block = (keyword: string, lines: string[]): string[] => [
  `${keyword} {`,
  ...lines.map((line) => `  ${line}`),
  '}',
];

/** It holds the text of every algorithm that is not the library's, so that it runs wherever it is saved. */
export function stepsScenario(
  scenario: Scenario,
  steps: string[],
  cycleStart: number | null,
  violated: PropertyName[],
  start: StartState | null = null,
): string {
  const { statements, text, overrides, sites, holders, algorithm } = scenario;
  const holderNames = new Set(holders.map((site) => sites[site]));
  const setting = statements
    .filter(({ kind }) => SETTING.includes(kind) && !(kind in overrides))
    .filter((statement) => statement.kind !== 'father' || !holderNames.has(statement.site.value))
    .map(({ span }) => text.slice(span.start, span.end));
  const written = algorithm.blocks.filter(({ span }) => span.source.origin !== 'library');
  const isNamed =
    written.length > 0 || algorithm.name !== DEFAULT_ALGORITHM || statements.some(({ kind }) => kind === 'algorithm');
  if (isNamed) setting.unshift(`algorithm ${algorithm.name}`);
  setting.push(...Object.values(overrides));
  if (!overrides.sites && !statements.some(({ kind }) => kind === 'sites')) setting.push(`sites ${sites.length}`);
  // The seed places the sites.
  if (scenario.topology === 'radio') setting.push(`seed ${scenario.seed}`);
  const lines = cycleStart === null ? steps : steps.toSpliced(cycleStart, 0, 'cycle');
  const expectations = violated.map((property) => `expect violation ${property}`);
  const definitions = written.map(({ span }) => [span.source.text.slice(span.start, span.end)]);
  const state = start ? block('state', stateLines(start, scenario)) : [];
  return [setting, state, block('steps', lines), expectations, ...definitions]
    .filter((part) => part.length > 0)
    .map((part) => `${part.join('\n')}\n`)
    .join('\n');
}
