// Promela statements, as they are written, and the variables that they need for one step.
/** A nested list is indented. */
export type Lines = (string | Lines)[];

/** Spin refuses a d_step of 2,048 statements. */
const MOST_IN_ONE_STEP = 1900;

/** No jump may lead into a d_step or out of it, and so it has a `skip` on both sides of both ends. */
const [STEP_START, STEP_END] = ['skip; d_step { skip;', 'skip }; skip;'];

function withoutSteps(lines: Lines): Lines {
  return lines.flatMap((line, at): Lines => {
    if (typeof line === 'string') return line === STEP_START || line === STEP_END ? [] : [line];
    return lines[at - 1] === STEP_START ? withoutSteps(line) : [withoutSteps(line)];
  });
}

interface Scratch {
  name: string;
  /** Null for one number. */
  cells: string | null;
  /** Spin neither stores a hidden variable nor restores it when it backtracks. */
  isHidden: boolean;
}

/** Safe inside a comment, which the C preprocessor reads too. */
export const commentOf = (text: string): string =>
  `/* ${text.replace(/[^ -~]|\\/g, '?').replace(/\*(?=\/)|\/(?=\*)|\?(?=\?)/g, '$& ')} */`;

export function indented(lines: Lines, indent = ''): string[] {
  return lines.flatMap((line) => (typeof line === 'string' ? indent + line : indented(line, `${indent}  `)));
}

export class Code {
  private lines: Lines = [];
  private readonly scratch: Scratch[] = [];
  private readonly names = new Set<string>();
  /** About how many statements Spin has been given, and how many choices. */
  private statements = 0;
  private choices = 0;

  /** The `_` and the number keep it apart from the words of Promela and C, and from the names in Spin's own code. */
  name(wanted: string): string {
    const stem = wanted.replace(/\W/g, '').replace(/^(?![a-z])/i, 'v');
    let name = `${stem}_`;
    for (let number = 2; this.names.has(name); number++) name = `${stem}_${number}`;
    this.names.add(name);
    return name;
  }

  /** A variable that means nothing between steps. With `cells` it is an array. */
  temporary(wanted: string, cells: string | null = null): string {
    const name = this.name(wanted);
    this.scratch.push({ name, cells, isHidden: true });
    return name;
  }

  keep(wanted: string, value: string): string {
    const name = this.temporary(wanted);
    this.say(`${name} = ${value}`);
    return name;
  }

  declarations(): string[] {
    return this.scratch.map(
      ({ name, cells, isHidden }) => `${isHidden ? 'hidden ' : ''}int ${name}${cells ? `[${cells}]` : ''};`,
    );
  }

  /** `statements` is what it expands to, if it is an inline. */
  say(statement: string, statements = 1): void {
    this.lines.push(`${statement};`);
    this.statements += statements;
  }

  comment(text: string): void {
    this.lines.push(commentOf(text));
  }

  /** What `write` says, for `paste` to put somewhere else. */
  capture<Result>(write: () => Result): { lines: Lines; result: Result } {
    const outer = this.lines;
    const lines = (this.lines = []);
    const result = write();
    this.lines = outer;
    return { lines, result };
  }

  paste(lines: Lines): void {
    for (const line of lines) this.lines.push(line);
  }

  when(condition: string, then: () => void, otherwise = (): void => {}): void {
    const [first, second] = [then, otherwise].map((write) => this.capture(write).lines);
    this.lines.push('if', `:: ${condition};`, first, ':: else;', second, 'fi;');
    this.statements += 5;
  }

  /** Counts from 0 to just below `end`. */
  repeat(end: string, body: (index: string) => void): void {
    const index = this.temporary('i');
    const { lines } = this.capture(() => body(index));
    this.lines.push(`for (${index} : 0 .. ${end} - 1) {`, [...lines, ...(lines.length === 0 ? ['skip;'] : [])], '};');
    this.statements += 9;
  }

  /** Any number from 0 to just below `end`. */
  choose(end: string): string {
    const choice = this.keep('choice', '0');
    this.lines.push(`do :: ${choice} + 1 < ${end} -> ${choice}++ :: break od;`, 'skip;');
    this.choices++;
    return choice;
  }

  /** Where the rules go wrong unless `condition` holds. */
  require(condition: string): void {
    this.say(`assert(${condition} || rule_fault || out_of_room)`);
  }

  /** Runs `work` if the model has the room that `condition` asks for. */
  ifRoom(condition: string, work: () => void): void {
    this.when(condition, work, () => this.say('out_of_room = true'));
  }

  /** As one d_step where that is possible, which is the fastest. It must stand within an `atomic`.
   * Whatever uses the network's hidden variables must be one, or Spin could not undo it. */
  indivisible(write: () => void): void {
    const { statements, choices } = this;
    const firstScratch = this.scratch.length;
    const { lines } = this.capture(write);
    if (this.choices === choices && this.statements - statements <= MOST_IN_ONE_STEP)
      return this.paste([STEP_START, withoutSteps(lines), STEP_END]);
    this.paste(lines);
    // Spin comes back to a choice after other steps have run, so here the temporaries are part of the state.
    const own = this.choices === choices ? [] : this.scratch.slice(firstScratch);
    for (const scratch of own) {
      const { name, cells } = Object.assign(scratch, { isHidden: false });
      if (cells) this.indivisible(() => this.repeat(cells, (index) => this.say(`${name}[${index}] = 0`)));
      else this.say(`${name} = 0`);
    }
  }
}
