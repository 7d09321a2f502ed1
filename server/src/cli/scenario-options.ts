// The arguments and options that the scenario commands share.
import { InvalidArgumentError, Option } from 'commander';
import type { Command } from 'commander';
import { formatCount } from '../scenario';

export function scenarioCommand(program: Command, name: string, description: string, ...formats: string[]): Command {
  return program
    .command(name)
    .description(description)
    .argument('<file>', 'a .nt scenario')
    .addOption(new Option('--format <format>', 'how to print the result').choices(formats).default('text'));
}

export function wholeNumber(least: number, most = Number.MAX_SAFE_INTEGER): (text: string) => number {
  return (text) => {
    if (/^\d+(e\d+)?$/.test(text) && Number(text) >= least && Number(text) <= most) return Number(text);
    throw new InvalidArgumentError(`Give a whole number from ${least} to ${formatCount(most)}.`);
  };
}
