// Steps as a `steps` block spells them, and scenarios made of them.
import { messageLabel } from '../trace';
import type { PropertyName } from '../protocol/trace';
import { spellSite } from '../scenario';
import type { Scenario, Statement, StepAction } from '../scenario';

/** The statements that say what the system is, as opposed to what happens in one run of it. */
const SETTING: Statement['kind'][] = [
  'algorithm',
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

export function spellStep(step: StepAction, sites: string[]): string {
  const name = (site: number): string => spellSite(sites[site]);
  const clause = (word: string, site: number | null): string => (site === null ? '' : ` ${word} ${name(site)}`);
  switch (step.kind) {
    case 'request':
      return `${name(step.site)} requests${clause('via', step.via)}`;
    case 'release':
      return `${name(step.site)} releases`;
    case 'deliver':
    case 'lose': {
      const label = messageLabel(step.message, step.parameters.map(name));
      return `${step.kind} ${label}${clause('from', step.from)} to ${name(step.site)}${clause('via', step.via)}`;
    }
    case 'crash':
    case 'recover':
      return `${step.kind} ${name(step.site)}`;
    case 'cut':
    case 'join':
      return `${step.kind} ${name(step.site)}-${name(step.other)}`;
    case 'cycle':
      return 'cycle';
  }
}

export function stepsScenario(
  scenario: Scenario,
  steps: string[],
  cycleStart: number | null,
  violated: PropertyName[],
): string {
  const { statements, text, overrides, sites, holders } = scenario;
  const holderNames = new Set(holders.map((site) => sites[site]));
  const setting = statements
    .filter(({ kind }) => SETTING.includes(kind) && !(kind in overrides))
    .filter((statement) => statement.kind !== 'father' || !holderNames.has(statement.site.value))
    .map(({ span }) => text.slice(span.start, span.end));
  setting.push(...Object.values(overrides));
  if (!overrides.sites && !statements.some(({ kind }) => kind === 'sites')) setting.push(`sites ${sites.length}`);
  // The seed places the sites.
  if (scenario.topology === 'radio') setting.push(`seed ${scenario.seed}`);
  const lines = cycleStart === null ? steps : steps.toSpliced(cycleStart, 0, 'cycle');
  const block = ['steps {', ...lines.map((step) => `  ${step}`), '}'];
  const expectations = violated.map((property) => `expect violation ${property}`);
  return [setting, block, expectations]
    .filter((part) => part.length > 0)
    .map((part) => `${part.join('\n')}\n`)
    .join('\n');
}
