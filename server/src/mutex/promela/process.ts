// The one process of the model: it takes any enabled step, and asserts the properties after each.
import type { System } from '../checker/system';
import type { Code, Lines } from './code';
import { TAKE_STATEMENTS } from './network';
import { cellOf } from './places';
import type { RuleWriter } from './statements';

export class ProcessWriter {
  private readonly code: Code;
  private readonly detectsCrashes: boolean;
  private readonly sites: number[];

  constructor(
    private readonly system: System,
    private readonly rules: RuleWriter,
  ) {
    this.code = rules.code;
    this.detectsCrashes = system.hasFaults && system.algorithm.handles('suspect');
    this.sites = [...system.scenario.sites.keys()];
  }

  write(): Lines {
    const { code } = this;
    const steps = [...this.ownSteps(), ...this.messageSteps(), ...this.faultSteps()];
    const verification = code.capture(() => this.verify()).lines;
    const start = code.capture(() => this.start()).lines;
    return [
      'active proctype system() {',
      [
        'atomic {',
        start,
        '};',
        'end:',
        'do',
        ':: atomic {',
        [
          'if',
          ':: !started -> started = true;',
          ...steps,
          'fi;',
          'me = 0; subject = 0;',
          ...verification,
          '/* With no room left the process stops here, which Spin reports as an invalid end state. */',
          '!out_of_room',
        ],
        '}',
        'od',
      ],
      '}',
    ];
  }

  /** Each guard may also set `me` and `subject`. */
  private option(title: string, guards: string[], write: () => void): Lines {
    const { lines } = this.code.capture(write);
    return [`:: /* ${title} */`, ['if', ...guards.map((guard) => `:: started && ${guard}`), 'fi;', ...lines]];
  }

  private bySite(title: string, isEnabled: (site: string) => string, write: () => void): Lines {
    const guards = this.sites.map((site) => `!CRASHED(${site}) && ${isEnabled(String(site))} -> me = ${site}`);
    return this.option(title, guards, () => this.code.indivisible(write));
  }

  private start(): void {
    const { code, rules } = this;
    const { variables } = this.system.program;
    const atEachSite = (write: () => void): void =>
      code.indivisible(() => code.repeat('N', (site) => rules.at(site, write)));
    // Only after every rule has been written is it known which first values `reset` needs.
    const firstSteps = code.capture(() => atEachSite(() => rules.step(rules.handlersOf('start'))));
    atEachSite(() => {
      for (const variable of variables.filter(({ role }) => role !== 'status' && role !== 'timer')) {
        const place = rules.variable(variable);
        rules.places.keep(place, rules.locate(variable.initial, variable.type));
        if (rules.firstValues.has(variable)) rules.places.copy(rules.firstValueOf(variable), place);
      }
    });
    code.paste(firstSteps.lines);
  }

  private ownSteps(): Lines {
    const { code, rules, system } = this;
    const isBounded = system.requests !== Infinity;
    const request = this.bySite(
      'A site requests.',
      (site) => `${rules.status(site)} == THINKING${isBounded ? ` && requests_made[${site}] < REQUESTS` : ''}`,
      () => {
        if (isBounded) code.say('requests_made[me]++');
        code.say(`${rules.status()} = HUNGRY`);
        rules.step(rules.handlersOf('request'));
      },
    );
    const release = this.bySite(
      'A site releases.',
      (site) => `${rules.status(site)} == EATING`,
      () => {
        code.say(`${rules.status()} = THINKING`);
        rules.step(rules.handlersOf('release'));
      },
    );
    const timeouts = system.program.variables
      .filter(({ role }) => role === 'timer')
      .flatMap((timer) =>
        this.bySite(
          'A timer runs out.',
          (site) => `${cellOf(rules.variable(timer, site))}${system.timeoutsLast ? ' && only_timers_left' : ''}`,
          () => {
            code.say(`${cellOf(rules.variable(timer))} = false`);
            rules.step(rules.handlersOf('timeout', timer.slot));
          },
        ),
      );
    return [...request, ...release, ...timeouts];
  }

  /** `subject` is any position in flight. If that message cannot go, the step changes nothing. */
  private messageSteps(): Lines {
    const { code, rules, system } = this;
    const anyMessage = (title: string, write: () => void): Lines =>
      this.option(title, ['in_flight > 0'], () => {
        code.say('do :: subject + 1 < in_flight -> subject++ :: break od');
        write();
      });
    const take = (): void => code.indivisible(() => code.say('take(subject)', TAKE_STATEMENTS));
    const deliveries = anyMessage('A message arrives.', () => {
      const options = system.program.messages.flatMap((message) => [
        `:: CAN_ARRIVE(subject) && KIND(subject) == ${rules.messageNames[message.index]};`,
        code.capture(() =>
          code.indivisible(() => {
            code.say('me = TO(subject)');
            code.when(rules.accepts(message, 'subject'), () => {
              take();
              rules.step(rules.handlersOf('receive', message.index));
            });
          }),
        ).lines,
      ]);
      code.paste(['if', ...options, ':: else;', 'fi;']);
    });
    if (!system.hasFaults) return deliveries;
    const losses = anyMessage('A message is lost. That is no fault if its receiver has crashed.', () =>
      code.indivisible(() =>
        code.when('IS_FIRST(subject) && HAS_ROUTE(subject) && (CRASHED(TO(subject)) || losses_made < LOSSES)', () => {
          code.say('losses_made = losses_made + !CRASHED(TO(subject))');
          take();
        }),
      ),
    );
    return [...deliveries, ...losses];
  }

  private faultSteps(): Lines {
    const { code, rules, system, sites } = this;
    if (!system.hasFaults) return [];
    const crashes = this.bySite(
      'A site crashes, for good.',
      () => 'crashes_made < CRASHES',
      () => {
        code.say('crashes_made++; crashed_sites = crashed_sites | 1 << me', 2);
        if (system.keepsDeadLetters) return;
        const at = code.temporary('at');
        code.repeat(code.keep('messages', 'in_flight'), (done) => {
          code.say(`${at} = (${done} == 0 -> in_flight : ${at}) - 1`);
          code.when(`TO(${at}) == me`, () => code.say(`take(${at})`, TAKE_STATEMENTS));
        });
      },
    );
    if (!this.detectsCrashes || sites.length < 2) return crashes;
    const guards = sites.flatMap((site) =>
      sites
        .filter((other) => other !== site)
        .map(
          (other) =>
            `!CRASHED(${site}) && !SUSPECTS(${site}, ${other}) && (CRASHED(${other}) || suspicions_made < SUSPICIONS) -> me = ${site}; subject = ${other}`,
        ),
    );
    const suspicions = this.option('A site suspects another, rightly or not.', guards, () =>
      code.indivisible(() => {
        code.say('suspects[me] = suspects[me] | 1 << subject');
        code.say('suspicions_made = suspicions_made + !CRASHED(subject)');
        rules.bindSite(rules.handlersOf('suspect'), 'subject');
        rules.step(rules.handlersOf('suspect'));
      }),
    );
    return [...crashes, ...suspicions];
  }

  private verify(): void {
    const { code, rules, system } = this;
    const { program, properties, scenario } = system;
    const assert = (name: string, condition: () => string): void => {
      if (!properties.includes(name)) return;
      code.indivisible(() => code.say(`assert(${code.keep(name.replaceAll('-', '_'), condition())} || out_of_room)`));
    };
    const tokens = program.tokenHeld ? scenario.holders.length : 1;
    assert('mutual-exclusion', () => `${this.countLive((site) => `${rules.status(site)} == EATING`)} <= ${tokens}`);
    assert('token-count', () => `${this.countTokens()} == ${tokens}`);
    if (system.timeoutsLast) code.indivisible(() => code.say(`only_timers_left = ${this.countOwed()} == 0`));
    assert('deadlock', () => {
      const timers = program.variables.filter(({ role }) => role === 'timer');
      const running = timers.map((timer) => this.countLive((site) => cellOf(rules.variable(timer, site))));
      return `${[this.countOwed(), ...running].join(' + ')} > 0 || ${this.countLive((site) => `${rules.status(site)} == HUNGRY`)} == 0`;
    });
    for (const { name, condition } of program.properties) assert(name, () => rules.scalar(condition));
  }

  private countLive(test: (site: string) => string): string {
    const count = this.code.keep('count', '0');
    this.code.repeat('N', (site) => this.code.say(`${count} = ${count} + (!CRASHED(${site}) && ${test(site)})`));
    return count;
  }

  private countTokens(): string {
    const { code, rules } = this;
    const { tokenHeld, messages } = this.system.program;
    const count = code.keep('tokens', '0');
    code.repeat('N', (site) => code.say(`${count} = ${count} + ${rules.at(site, () => rules.scalar(tokenHeld!))}`));
    for (const { index } of messages.filter(({ carriesToken }) => carriesToken))
      code.repeat('in_flight', (at) => code.say(`${count} = ${count} + (KIND(${at}) == ${rules.messageNames[index]})`));
    return count;
  }

  /** The releases, deliveries and true suspicions that are enabled. */
  private countOwed(): string {
    const { code, rules } = this;
    const count = this.countLive((site) => `${rules.status(site)} == EATING`);
    code.repeat('in_flight', (at) => {
      for (const message of this.system.program.messages)
        code.when(`CAN_ARRIVE(${at}) && KIND(${at}) == ${rules.messageNames[message.index]}`, () =>
          code.say(
            `${count} = ${count} + ${rules.at(code.keep('receiver', `TO(${at})`), () => rules.accepts(message, at))}`,
          ),
        );
    });
    return this.detectsCrashes
      ? `${count} + ${this.countLive((site) => `(crashed_sites & ~suspects[${site}]) != 0`)}`
      : count;
  }
}
