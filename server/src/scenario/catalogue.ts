// The algorithms that a scenario can name: its own blocks, those of the files it uses, and the library, in that order.
import { defineAlgorithm, describeLine, LIBRARY, libraryAlgorithm, libraryBlocks, listOf } from '../rules';
import type { Algorithm, AlgorithmSyntax, Definition, RuleProblem, RuleSpan } from '../rules';
import { usedFiles } from './files';
import type { Files, UsedFile } from './files';
import { SCENARIO_LIMITS } from './limits';
import { oneOf } from './names';
import { strayRuleIn } from './parser';
import { errorAt, FILE_START, ScenarioError } from './problems';
import type { Name, Problem, ScenarioSyntax, Span } from './syntax';

export const DEFAULT_ALGORITHM = 'naimi-trehel';

export const blocksIn = ({ tokens }: ScenarioSyntax): AlgorithmSyntax[] => tokens.flatMap(({ block }) => block ?? []);

const isNamed = (block: AlgorithmSyntax, name: string): boolean => block.name.text.toLowerCase() === name.toLowerCase();

export class Catalogue {
  readonly problems: Problem[] = [];
  readonly own: AlgorithmSyntax[];
  readonly used: UsedFile[];
  /** The scenario's own, and then those of the files that it uses. */
  readonly blocks: AlgorithmSyntax[];
  private readonly definitions = new Map<AlgorithmSyntax, Definition>();

  constructor(syntax: ScenarioSyntax, files: Files) {
    const written = blocksIn(syntax);
    this.own = written.slice(0, SCENARIO_LIMITS.algorithms);
    if (written.length > this.own.length)
      this.problems.push(
        errorAt(written[this.own.length].name.span, 'limit', `A file has at most ${this.own.length} algorithms.`),
      );
    this.used = usedFiles(syntax, (path) => (Object.hasOwn(files, path) ? files[path] : undefined));
    this.blocks = [...this.own, ...this.used.flatMap((file) => (file.syntax ? blocksIn(file.syntax) : []))];
    for (const [index, file] of this.used.entries()) {
      const objection = objectionTo(file, index);
      if (objection) this.problems.push(errorAt(file.via.path.span, 'use', objection));
    }
    for (const block of this.own) {
      const earlier = this.own.find((other) => isNamed(other, block.name.text))!;
      if (earlier !== block && !isNamed(block, earlier.base?.text ?? ''))
        this.problems.push(
          errorAt(
            block.name.span,
            'duplicate',
            `'${block.name.text}' is already defined on line ${earlier.span.line}.`,
          ),
        );
      this.definitionOf(block);
    }
  }

  get names(): string[] {
    return [...new Set([...this.blocks.map(({ name }) => name.text), ...LIBRARY.keys()])].filter(Boolean);
  }

  definitionOf(block: AlgorithmSyntax): Definition {
    let definition = this.definitions.get(block);
    if (!definition) {
      this.definitions.set(block, (definition = defineAlgorithm(block, [...this.blocks, ...libraryBlocks()])));
      for (const problem of definition.problems.map((found) => this.placed(found, block)))
        if (
          !this.problems.some(({ span, message }) => span.start === problem.span.start && message === problem.message)
        )
          this.problems.push(problem);
    }
    return definition;
  }

  /** Null if its text has an error, which is then among `problems`. */
  named(name: Name): Algorithm | null {
    const known = oneOf(name, 'algorithm', this.names);
    const block = this.blocks.find((each) => isNamed(each, known));
    return block ? this.definitionOf(block).algorithm : libraryAlgorithm(known)!;
  }

  /** The one that runs if no statement names one: the only block that none of the others extends, or else the classic. */
  unnamed(): Algorithm | null {
    const written = this.own.length > 0 ? this.own : this.blocks;
    if (written.length === 0) return this.problems.length > 0 ? null : libraryAlgorithm(DEFAULT_ALGORITHM)!;
    const leaves = written.filter(
      (block) => !written.some((other) => other !== block && isNamed(block, other.base?.text ?? '')),
    );
    if (leaves.length < 2) return this.definitionOf(leaves[0] ?? written[0]).algorithm;
    const names = leaves.map(({ name }) => name.text);
    const message = `Say which of ${listOf(names, 'and')} runs, as in 'algorithm ${names[0]}'.`;
    throw new ScenarioError(errorAt(this.placeOf(leaves[1].name.span, leaves[1]), 'missing-algorithm', message));
  }

  /** A fault in another file is shown where the scenario brings that text in. */
  private placed({ span, ...problem }: RuleProblem, block: AlgorithmSyntax): Problem {
    const { start, end, line } = this.placeOf(span, block);
    if (span.source.origin === 'scenario') return { ...problem, span: { start, end, line } };
    const { severity, code, message } = problem;
    return { span: { start, end, line }, severity, code, message: `On ${describeLine(span)}: ${message}` };
  }

  private placeOf(span: RuleSpan, block: AlgorithmSyntax): Span {
    if (span.source.origin === 'scenario') return span;
    if (block.span.source.origin === 'scenario') return (block.base ?? block.name).span;
    return this.used.find(({ path }) => path === block.span.source.name)?.via.path.span ?? FILE_START;
  }
}

function objectionTo({ path, syntax }: UsedFile, index: number): string | undefined {
  if (index >= SCENARIO_LIMITS.files) return `A scenario uses at most ${SCENARIO_LIMITS.files} files.`;
  if (!syntax)
    return `Cannot read '${path}'. Its path starts from the folder of the file that uses it, which must be saved.`;
  if (syntax.tokens.some(({ block }) => block) || syntax.statements.some(({ kind }) => kind === 'use'))
    return strayRuleIn(syntax, path);
  return `'${path}' defines no algorithm. ${syntax.problems[0]?.message ?? "Write one as 'algorithm NAME { … }'."}`;
}
