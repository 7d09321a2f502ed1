// tokenloop algorithm.
import { Argument } from 'commander';
import type { Command } from 'commander';
import { LIBRARY } from '../rules';

export function registerAlgorithmCommand(program: Command): void {
  program
    .command('algorithm')
    .description('print the text of an algorithm in the library, to copy and change; with no name, list them')
    .addArgument(new Argument('[name]', 'the algorithm').choices([...LIBRARY.keys()]))
    .action((name?: string) => console.log(name ? LIBRARY.get(name)!.trimEnd() : [...LIBRARY.keys()].join('\n')));
}
