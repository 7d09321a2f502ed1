import { libraryNames } from '../../../ir';
import type { Problem, Span } from '../../../ir';
import type { Name } from '../syntax/cursor';
import type { Designator } from '../syntax/expressions';
import type { Unit } from '../syntax/units';
import { type Entity, INTEGER, REAL, type TypeSpec } from './entities';
import { libraryKind } from './library-kinds';

/** A USE statement, or an INCLUDE whose file is missing. */
export interface Use {
  module: string;
  isInclude: boolean;
  isOnly: boolean;
  /** From the local name to the module's. */
  renames: Map<string, string>;
  span: Span;
}

export interface Modules {
  module(name: string): Scope | undefined;
  whyMissing(name: string): string;
}

/** The names of a unit, or of a construct inside one. */
export class Scope {
  readonly entities = new Map<string, Entity>();
  readonly uses: Use[] = [];
  /** By first letter; `null` under IMPLICIT NONE. */
  readonly implicitTypes = new Map<string, TypeSpec | null>();
  /** PUBLIC and PRIVATE, which may also speak of names from other modules. '' is the default. */
  readonly access = new Map<string, string>();
  readonly commons = new Map<string, Entity[]>();
  readonly equivalences: Designator[][] = [];
  readonly problems: Problem[] = [];
  /** An alternate return has no entity. */
  dummies: (Entity | undefined)[] = [];
  result?: Entity;
  savesAll = false;
  private readonly found = new Map<string, Entity[]>();

  constructor(
    readonly id: string,
    readonly unit: Unit,
    readonly host: Scope | undefined,
    private readonly modules: Modules,
    readonly isConstruct = false,
  ) {}

  /** The scope of a BLOCK or another construct, which `tag` tells from the unit's others. */
  construct(tag: number): Scope {
    return new Scope(`${this.unit.id}@${tag}`, this.unit, this, this.modules, true);
  }

  get unitScope(): Scope {
    return this.isConstruct ? this.host!.unitScope : this;
  }

  declare({ name, spelling }: Name): Entity {
    let entity = this.entities.get(name);
    if (!entity) this.entities.set(name, (entity = { name, spelling, scope: this, attributes: new Set() }));
    return entity;
  }

  /** What the name means here, if anything in view declares it. */
  lookup(name: string): Entity | undefined {
    return this.entities.get(name) ?? this.imported(name).find(isCertain) ?? this.host?.lookup(name);
  }

  /** Every meaning of the name: a generic name gathers its procedures from all of them. */
  all(name: string): Entity[] {
    const own = this.entities.get(name);
    return [...(own ? [own] : []), ...this.imported(name), ...(this.host?.all(name) ?? [])];
  }

  implicitType(name: string): TypeSpec | undefined {
    const given = this.implicitTypes.get(name[0]);
    if (given !== undefined) return given ?? undefined;
    if (this.host && !this.unit.isInterface) return this.host.implicitType(name);
    return name[0] >= 'i' && name[0] <= 'n' ? INTEGER : REAL;
  }

  private imported(name: string): Entity[] {
    if (this.uses.length === 0) return [];
    if (!this.found.has(name)) {
      // Set first, so that modules that use each other come to an end.
      this.found.set(name, []);
      const entities = [...new Set(this.uses.flatMap((use) => this.through(use, name)))];
      this.found.set(name, entities);
    }
    return this.found.get(name)!;
  }

  private through(use: Use, localName: string): Entity[] {
    const renamed = use.renames.get(localName);
    if (!renamed && (use.isOnly || [...use.renames.values()].includes(localName))) return [];
    const name = renamed ?? localName;
    const module = use.isInclude ? undefined : this.modules.module(use.module);
    if (module) return module.exported(name);
    const library = libraryNames(use.module);
    if (library && !renamed && !library.test(name)) return [];
    const entity: Entity = { name, spelling: name, scope: this, attributes: new Set() };
    const kind = libraryKind(name);
    if (library) entity.attributes.add('library');
    else if (!renamed) entity.attributes.add('guessed');
    if (library && kind) {
      entity.attributes.add('parameter');
      return [{ ...entity, type: INTEGER, initial: { kind: 'integer', value: BigInt(kind) } }];
    }
    const source = use.isInclude ? use.module : `the module ${use.module}`;
    const why = use.isInclude
      ? 'was not found. Add its folder to the include paths'
      : this.modules.whyMissing(use.module);
    const doubt = `${renamed || library ? 'comes' : 'may come'} from ${source}, which ${why}`;
    return [{ ...entity, doubt, ...(use.isInclude && { missingInclude: use.module }) }];
  }

  private exported(name: string): Entity[] {
    const access = this.access.get(name) ?? this.access.get('');
    return access === 'private' ? [] : this.all(name);
  }
}

/** A missing module that is used without ONLY might declare any name, so it is asked last. */
const isCertain = ({ attributes }: Entity): boolean => !attributes.has('guessed');
