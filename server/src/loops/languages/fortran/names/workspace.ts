import { libraryNames } from '../../../ir';
import type { LoopOptions } from '../../../../protocol/loops';
import type { Host } from '../../front-end';

import { codeOf, isModule, type Unit, withInner } from '../syntax/units';
import { declareUnit } from './declarations';
import { isUnchanged, type ModuleFiles } from './module-files';
import { Scope } from './scope';
import { Areas, type Cell, cellsOf, isCommon, layOut } from './storage';

/** All in the file, but for its modules, that a unit's declarations rest on. */
const withHosts = (unit: Unit): string =>
  `${unit.id}\n${codeOf(unit)}${unit.host && !isModule(unit.host) ? withHosts(unit.host) : ''}`;

/** The units of one file, and the modules of other files that they use. It lasts as long as no module changes. */
export class Workspace {
  /** Every other file that was read or looked for, with what it held. */
  readonly probed = new Map<string, string | undefined>();
  readonly areas = new Areas();
  /** By name. */
  private units = new Map<string, Unit[]>();
  private readonly paths = new Map<string, ReturnType<Host['findModule']>>();
  private readonly files = new Map<string, Unit[]>();
  /** The cells in COMMON of each unit of the last version, by its code. With includes, a unit may have thousands. */
  private commons = new Map<string, Cell[]>();
  private readonly scopes = new WeakMap<Unit, Scope>();

  constructor(
    private readonly moduleFiles: ModuleFiles,
    readonly path: string,
    private readonly options: LoopOptions,
  ) {}

  /** Takes a new version of the file, and gives a text that changes when the layouts of its COMMON blocks do. */
  update(units: Unit[]): string {
    this.units = new Map();
    for (const unit of units) this.units.set(unit.name, [...(this.units.get(unit.name) ?? []), unit]);
    const sharing = units.flatMap(withInner).filter(({ body }) => body.some(({ kind }) => kind === 'common'));
    const earlier = this.commons;
    this.commons = new Map();
    const cells = sharing.flatMap((unit) => {
      const key = withHosts(unit);
      return this.commons.set(key, earlier.get(key) ?? cellsOf(this.scopeOf(unit)).filter(isCommon)).get(key)!;
    });
    cells.forEach((cell) => this.areas.add(cell));
    return [...new Set(cells.map(({ area, key, start }) => `${area}${key}@${start}`))].sort().join();
  }

  private get host(): Host {
    return this.moduleFiles.host;
  }

  get isCurrent(): boolean {
    return (
      [...this.paths].every(([name, path]) => String(this.host.findModule(name, this.path)) === String(path)) &&
      isUnchanged(this.host, this.probed)
    );
  }

  /** The file's own external procedures of this name. */
  externals(name: string): Unit[] {
    return this.units.get(name)?.filter(({ kind }) => kind === 'subroutine' || kind === 'function') ?? [];
  }

  moduleUnit(name: string): Unit | undefined {
    const own = this.units.get(name)?.find(isModule);
    if (own) return own;
    if (libraryNames(name)) return undefined;
    if (!this.paths.has(name)) this.paths.set(name, this.host.findModule(name, this.path));
    const path = this.paths.get(name);
    return typeof path !== 'string'
      ? undefined
      : this.unitsIn(path).find((unit) => unit.name === name && isModule(unit));
  }

  /** For a module that is not in view: completes "The module m …". */
  whyMissing(name: string): string {
    const rivals = this.paths.get(name);
    if (!Array.isArray(rivals)) return 'was not found. Add its source to the workspace';
    const [first, second] = rivals.map((path) => path.split('/').slice(-2).join('/'));
    return `is defined in both ${first} and ${second}, and it is not clear which one is built with this file`;
  }

  module(name: string): Scope | undefined {
    const unit = this.moduleUnit(name);
    return unit && this.scopeOf(unit);
  }

  scopeOf(unit: Unit): Scope {
    let scope = this.scopes.get(unit);
    if (scope) return scope;
    const ancestor = unit.ancestor === undefined ? undefined : this.moduleUnit(unit.ancestor);
    // Submodules that extend one another must not go round for ever.
    const isOlder = ancestor && (!ancestor.ancestor || ancestor.first.span.start < unit.first.span.start);
    const host = unit.host ?? (isOlder ? ancestor : undefined);
    scope = new Scope(unit.id, unit, host && this.scopeOf(host), this);
    this.scopes.set(unit, scope);
    if (unit.ancestor && !host) {
      scope.uses.push({
        module: unit.ancestor,
        isInclude: false,
        isOnly: false,
        renames: new Map(),
        span: unit.first.span,
      });
    }
    const header = unit.kind === 'procedure' ? scope.lookup(unit.name)?.unit : undefined;
    if (header) declareUnit(scope, header);
    scope.problems.length = 0;
    declareUnit(scope, unit);
    layOut(scope);
    this.areas.replace(cellsOf(scope).filter((cell) => !isCommon(cell)));
    return scope;
  }

  private unitsIn(path: string): Unit[] {
    if (path !== this.path && !this.files.has(path)) {
      const { units, probed } = this.moduleFiles.read(path, this.options);
      for (const [each, text] of probed) this.probed.set(each, text);
      this.files.set(path, units);
    }
    return this.files.get(path) ?? [];
  }
}
