import { NOWHERE, POINTER, type Routine, type Statement, type Variable } from '../../../ir';
import {
  type Callee,
  Context,
  type Facts,
  type Handed,
  Inference,
  type Meaning,
  type Surroundings,
} from '../model/context';
import type { Dialect } from '../dialect';
import { Indices } from '../names/indices';
import { resultSourceOf } from '../model/scalars';
import { type Binding, type Resolution, resolutionOf } from '../names/scopes';
import { ANYTHING, isWhole, type Shape, typeOf } from '../syntax/shapes';
import { lowerSteps } from './statements';
import type { Code, Term } from '../syntax/tree';
import { refine, type Usage } from '../names/usage';

/** Shapes only ever widen, so this is reached only by a long chain of assignments that runs against the text. */
const MAX_PASSES = 12;

export interface LoweredCode {
  routine: Routine;
  /** What its own names mean to nested code. */
  meanings: Map<Binding, Meaning>;
  handovers: Context['handovers'];
}

export interface Placement {
  id: string;
  surroundings: Surroundings;
  /** Code out of view may use and set its variables. */
  isShared: boolean;
  handed: Handed;
}

/** The id of each piece of code nested in this one, which stays the same when others are edited. */
export function nestedIds(id: string, { nested }: Resolution): Map<Term, string> {
  const seen = new Map<string, number>();
  return new Map(
    nested.map(({ term }) => {
      const count = seen.get(term.code.name) ?? 0;
      seen.set(term.code.name, count + 1);
      return [term, `${id}/${term.code.name}#${count}`];
    }),
  );
}

/** Lowers the code again until the shapes of its variables have settled. */
export function lowerCode(code: Code, dialect: Dialect, placement: Placement): LoweredCode {
  const resolution = resolutionOf(code, dialect);
  const names = new LocalNames(code, dialect, placement);
  const usages = resolution.usages((callee) => names.parameterUsageOf(callee));
  const facts: Facts = {
    ...placement,
    code,
    dialect,
    resolution,
    usages,
    indices: new Indices(code.body, resolution),
    meaningOf: (binding, shape) => names.meaningOf(binding, shape),
  };
  const inference = new Inference();
  for (let pass = 1; ; pass++) {
    if (pass === MAX_PASSES) for (const binding of resolution.bindings) inference.shapes.set(binding, ANYTHING);
    inference.changed = false;
    const context = new Context(facts, inference);
    const body = lowerSteps(context, code.body);
    if (inference.changed && pass < MAX_PASSES) continue;
    const meanings = new Map(resolution.bindings.map((binding) => [binding, context.meaningOfBinding(binding)]));
    const parameters = resolution.parameters.map((binding) => meanings.get(binding)!.variable);
    const routine = {
      id: placement.id,
      name: code.name,
      parameters,
      body: [...preamble(context), ...context.takeGuesses(NOWHERE), ...body],
      length: code.text.length,
    };
    return {
      routine,
      handovers: context.handovers,
      meanings: new Map(
        [...meanings].map(([binding, meaning]) => [binding, seenFromInside(binding, meaning, placement)]),
      ),
    };
  }
}

/** A function that does not parse may do anything. */
function preamble(context: Context): Statement[] {
  const { problem, name } = context.facts.code;
  return problem
    ? [
        {
          kind: 'evaluate',
          expression: context.opaque(`\`${name}\`, which cannot be read`, [], NOWHERE).value,
          span: NOWHERE,
        },
      ]
    : [];
}

function seenFromInside(binding: Binding, meaning: Meaning, { isShared }: Placement): Meaning {
  const shape = isShared && !meaning.library ? (binding.shape ?? ANYTHING) : meaning.shape;
  if (shape === meaning.shape && meaning.variable.storage === 'static') return meaning;
  return { ...meaning, shape, variable: { ...meaning.variable, storage: 'static' } };
}

const knownCallees = new WeakMap<Code, Callee>();

function calleeOf(code: Code, id: string, dialect: Dialect): Callee {
  const known = knownCallees.get(code);
  if (known?.id === id) return known;
  const resolution = resolutionOf(code, dialect);
  const { parameterUsage: usage, bindings } = resolution;
  // Such variables are lowered as static, but each call has its own.
  const sharesVariables = bindings.some(({ capture }) => capture === 'shared');
  const callee = {
    id,
    parameters: code.parameters.map(({ name, shape }, at) => ({ name, shape: refine(shape ?? ANYTHING, usage[at]) })),
    usage,
    result: code.result ?? ANYTHING,
    resultSource: resultSourceOf(code, resolution),
    indirection: code.indirection ?? (sharesVariables ? 'functions inside it share its variables' : undefined),
  };
  knownCallees.set(code, callee);
  return callee;
}

class LocalNames {
  private readonly resolution: Resolution;
  private readonly ids: Map<Term, string>;

  constructor(
    private readonly code: Code,
    private readonly dialect: Dialect,
    private readonly placement: Placement,
  ) {
    this.resolution = resolutionOf(code, dialect);
    this.ids = nestedIds(placement.id, this.resolution);
  }

  meaningOf(binding: Binding, shape: Shape): Meaning {
    const { name, serial, declaration, capture } = binding;
    const { id, isShared } = this.placement;
    const isOfClass = this.code.role === 'class' && this.dialect.scoping !== 'assignment';
    const isSetOnce = binding.writes + Number(binding.isParameter ?? 0) <= 1 && !binding.setByNested;
    const isStatic = capture === 'shared' || isOfClass || (isShared && !binding.inBlock);
    const variable: Variable = {
      id: `${id}:${name}:${serial}`,
      name,
      type: typeOf(shape),
      storage: isStatic ? 'static' : 'local',
      addressable: false,
      constant:
        (capture !== undefined || name === 'this') &&
        isSetOnce &&
        !isShared &&
        (binding.values.length > 0 || name === 'this' || binding.isParameter),
    };
    const callees = this.calleesOf(binding);
    const isField = isOfClass && name !== 'this' && !declaration?.isFunction;
    const owner = isField ? this.ownerOf(binding) : undefined;
    const library = !binding.setByNested && binding.values.length === 0 ? declaration?.library : undefined;
    return {
      variable,
      shape,
      callees,
      owner,
      library,
      constant: isSetOnce && !isShared ? this.constantOf(binding, shape) : undefined,
    };
  }

  private ownerOf({ declaration }: Binding): Variable {
    if (declaration?.isStatic) return this.placement.surroundings.meaningOf(this.code.name).variable;
    return {
      id: `${this.placement.id}:this:0`,
      name: 'this',
      type: POINTER,
      storage: 'static',
      addressable: false,
      constant: true,
    };
  }

  /** Other modules can set a Python module's variables, but do not set those written in capitals. */
  private constantOf({ name, declaration, values: [value], isParameter }: Binding, shape: Shape): bigint | undefined {
    const isFixed =
      this.dialect.scoping === 'assignment'
        ? this.code.role === 'file' && name === name.toUpperCase()
        : declaration?.constant;
    return isFixed && !isParameter && value?.type === 'integer' && isWhole(shape) ? value.value : undefined;
  }

  private calleesOf({ values, writes, setByNested, isParameter, name }: Binding): Callee[] | undefined {
    const isOverloaded = name.endsWith('()');
    if (setByNested || isParameter || values.length !== writes || (writes !== 1 && !isOverloaded)) return undefined;
    const callees = values.flatMap((term) =>
      term.type === 'code' && term.code.role === 'function'
        ? [calleeOf(term.code, this.ids.get(term)!, this.dialect)]
        : [],
    );
    return callees.length > 0 ? callees : undefined;
  }

  parameterUsageOf(callee: Term): Usage[] | undefined {
    if (callee.type !== 'name') return undefined;
    const binding = this.resolution.bindingOf(callee);
    return (binding ? this.calleesOf(binding) : this.placement.surroundings.meaningOf(callee.name).callees)?.[0].usage;
  }
}
