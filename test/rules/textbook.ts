import { readdirSync, readFileSync } from 'node:fs';

/** Algorithms that the library lacks, written as a user would, each with what is expected of it. */
export const TEXTBOOK = readdirSync('test/rules/textbook').map((file) => file.replace(/\.nt$/, ''));
export const textbook = (name: string) => readFileSync(`test/rules/textbook/${name}.nt`, 'utf8');
