import type { Token } from '../../preprocessor/tokens';
import { clean, type CleanTokens } from './clean';
import { typeNamesIn } from './render';
import type { Parsed } from './reparse';
import type { Chunk, Item } from './split';
import { child, type Node, type Syntax } from './tree';
import { withPrototype } from './old-style';

/** A parsed top-level declaration. It outlives edits elsewhere, so its tokens keep the offsets of when it was made. */
export interface Unit extends CleanTokens {
  chunk: Chunk;
  root: Node;
  /** Kept for the next edit, if it is in the file itself. */
  parsed?: Parsed;
  /** All that other declarations can depend on: of a plain function, only its head. */
  outline: string;
  typeNames: string[];
  /** Which names were taken for types when it was parsed. */
  assumedTypes: Map<string, boolean>;
}

/** One of a file's items, parsed. A unit now stands `shift` further on than its tokens say. */
export type Entry = Exclude<Item, Chunk> | { kind: 'unit'; unit: Unit; shift: number };

/** Parses the chunks of successive versions of a file, but for those that did not change. */
export class UnitCache {
  /** By their text in the file. */
  private own = new Map<string, Unit>();
  private readonly ofHeaders = new WeakMap<Chunk, Unit>();
  private typeNames = new Set<string>();
  private entries: Entry[] = [];
  /** The tokens, not copied, for which each unit last held. */
  private readonly lastSeen = new WeakMap<Unit, Token[]>();

  constructor(private readonly syntax: Syntax) {}

  /** Yields after each parse. */
  *entriesOf(items: Item[], fileText: string): Generator<void, Entry[]> {
    const entries: Entry[] = [];
    const used = new Map<string, Unit>();
    this.typeNames = new Set();
    for (const item of items) {
      if (item.kind !== 'chunk') {
        entries.push(item);
        continue;
      }
      const { tokens, own } = item;
      let key = own ? fileText.slice(tokens[0].start, tokens[tokens.length - 1].end) : '';
      if (own && used.has(key)) key += ` ${used.size}`;
      let unit = own ? this.own.get(key) : this.ofHeaders.get(item);
      if (!unit || !this.stillHolds(unit, item)) {
        const earlier = this.entries[entries.length];
        unit = own
          ? this.parse({ ...item, tokens: tokens.map(copyOf) }, earlier?.kind === 'unit' ? earlier.unit : undefined)
          : this.parse(item);
        if (own) this.own.set(key, unit);
        else this.ofHeaders.set(item, unit);
        yield;
      }
      if (own) {
        used.set(key, unit);
        this.lastSeen.set(unit, tokens);
      }
      for (const name of unit.typeNames) this.typeNames.add(name);
      entries.push({ kind: 'unit', unit, shift: tokens[0].start - unit.chunk.tokens[0].start });
    }
    this.own = used;
    return (this.entries = entries);
  }

  private stillHolds(unit: Unit, chunk: Chunk): boolean {
    for (const [name, isType] of unit.assumedTypes) if (this.typeNames.has(name) !== isType) return false;
    return (
      unit.chunk === chunk ||
      (unit.chunk.unfinished === chunk.unfinished &&
        sameTokens(unit.chunk.tokens, chunk.tokens, this.lastSeen.get(unit)))
    );
  }

  private parse(chunk: Chunk, earlier?: Unit): Unit {
    const { cpp } = this.syntax;
    const { tokens, pragmas, attributes } = clean(cpp ? chunk.tokens : withPrototype(chunk.tokens), cpp);
    const { exported, local } = typeNamesIn(tokens, cpp);
    const assumedTypes = new Map<string, boolean>();
    const isType = (name: string): boolean => {
      assumedTypes.set(name, this.typeNames.has(name));
      return this.typeNames.has(name) || exported.includes(name) || local.includes(name);
    };
    const parsed = chunk.own ? this.syntax.parse(tokens, isType, earlier?.parsed) : undefined;
    const root = parsed?.root ?? this.syntax.parseShared(tokens, isType);
    const body = plainFunctionBody(root, tokens);
    const outline = (body ? tokens.slice(0, body.first + 1) : chunk.tokens).map(({ text }) => text).join(' ');
    return { chunk, tokens, pragmas, attributes, root, parsed, outline, typeNames: exported, assumedTypes };
  }
}

function copyOf({ kind, text, start, end, spaced, indent, via, painted, words }: Token): Token {
  return { kind, text, start, end, spaced, indent, via, painted, words: words?.map(copyOf) };
}

/** The body of a function whose callers need only its head. */
export function plainFunctionBody(root: Node, tokens: Token[]): Node | undefined {
  const [definition] = root.children;
  if (root.children.length !== 1 || definition.type !== 'function_definition') return undefined;
  const body = child(definition, 'body');
  return body && !tokens.slice(0, body.first).some(({ text }) => /^(?:auto|constexpr|\{|~)$/.test(text))
    ? body
    : undefined;
}

/** Both come from the same text. A token that is the very object in `seen` has only moved with it. */
function sameTokens(old: Token[], fresh: Token[], seen: Token[] = []): boolean {
  if (old.length !== fresh.length) return false;
  const shift = fresh[0].start - old[0].start;
  for (let at = 0; at < old.length; at++) {
    if (fresh[at] === seen[at]) continue;
    const a = old[at];
    const b = fresh[at];
    if (a.text !== b.text || a.start + shift !== b.start || a.end + shift !== b.end || a.via !== b.via) return false;
  }
  return true;
}
