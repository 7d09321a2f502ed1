// What the code around a loop, and the routines that it calls, tell about it.
import type { FoundLoop } from '../../loops';
import {
  type Expression,
  type Loop,
  type Place,
  type Routine,
  someExpression,
  type Statement,
  type Variable,
  visit,
} from '../../loops/for-bridge';

interface Setting {
  /** Missing if it is not a plain assignment. */
  value?: Expression;
  start: number;
}

/** Where each variable of a routine is given a value, by id. */
export class Settings {
  private readonly byId = new Map<string, Setting[]>();

  constructor({ body, parameters }: Routine) {
    const add = ({ id }: Variable, setting: Setting): void => {
      if (!this.byId.has(id)) this.byId.set(id, []);
      this.byId.get(id)!.push(setting);
    };
    for (const parameter of parameters) add(parameter, { start: -1 });
    visit(body, {
      statement: (loop) => loop.kind === 'loop' && loop.header.kind === 'range' && add(loop.header.index, loop.span),
      expression(expression) {
        if (expression.kind !== 'assign' && expression.kind !== 'address') return;
        const { place } = expression;
        if (place.kind !== 'variable') return;
        const value = expression.kind === 'assign' && !expression.operator ? expression.value : undefined;
        add(place.variable, { value, start: place.span.start });
      },
    });
  }

  of({ id }: Variable): Setting[] {
    return this.byId.get(id) ?? [];
  }
}

export class LoopContext {
  /** The ids of the variables that loops around this one move. */
  readonly outerIndices = new Set<string>();
  private readonly settings = new Map<Routine, Settings>();

  constructor(readonly found: FoundLoop) {
    const { span } = found.node;
    const isAround = (loop: Statement): loop is Loop =>
      loop.kind === 'loop' && loop !== found.node && loop.span.start <= span.start && span.end <= loop.span.end;
    visit(found.placed.routine.body, {
      statement: (loop) => {
        if (!isAround(loop)) return;
        if (loop.header.kind === 'range') return void this.outerIndices.add(loop.header.index.id);
        for (const update of loop.header.update)
          if (update.kind === 'assign' && update.place.kind === 'variable')
            this.outerIndices.add(update.place.variable.id);
      },
    });
  }

  routine(id: string): Routine | undefined {
    return this.found.program.routines.find(({ routine }) => routine.id === id)?.routine;
  }

  settingsIn(routine: Routine): Settings {
    return this.settings.get(routine) ?? this.settings.set(routine, new Settings(routine)).get(routine)!;
  }

  /** What a size or a pointer was set to before the loop, if nothing else sets it and that still has the same value. */
  definitionOf(variable: Variable): Expression | undefined {
    const settings = this.settingsIn(this.found.placed.routine);
    const [only, ...others] = settings.of(variable);
    const isCandidate = variable.storage === 'local' && ['integer', 'pointer', 'unknown'].includes(variable.type.kind);
    if (!isCandidate || !only?.value || others.length > 0 || only.start >= this.found.node.span.start) return undefined;
    const isSteady = (place: Place): boolean => {
      if (place.kind !== 'variable') return place.kind === 'field' || variable.type.kind === 'pointer';
      const isSetBefore = settings.of(place.variable).every(({ start }) => start < only.start);
      return place.variable.id !== variable.id && (isSetBefore || this.outerIndices.has(place.variable.id));
    };
    const isPlain = (part: Expression): boolean =>
      part.kind === 'read'
        ? isSteady(part.place)
        : ['integer', 'address', 'unary', 'binary', 'convert', 'sequence'].includes(part.kind) || isLength(part);
    const isNull = variable.type.kind === 'pointer' && only.value.kind === 'integer';
    return isNull || someExpression(only.value, (part) => !isPlain(part)) ? undefined : only.value;
  }
}

export function isLength(expression: Expression): boolean {
  return (
    expression.kind === 'pure' && expression.nonNegative === true && /^(len|length|size|shape)/.test(expression.name)
  );
}
