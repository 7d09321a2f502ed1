// What a source file defines, found without parsing it. It may list too much, which costs only a parse.
import type { LoopLanguage } from '../../protocol/loops';
import { MATH_NAME } from '../ir';

/** Languages whose files are linked with one another. */
export type Family = 'c' | 'fortran';

export interface Contents {
  /** Fortran's names are in lower case. */
  functions: string[];
  modules: string[];
  /** What it may need from other files: each name before a `(` or after CALL, and `module m` for each USE. */
  needs: string[];
  /** The names, without folders, of the files that it includes, in C. */
  includes?: string[];
  /** It has `main` or PROGRAM, so it shares a program with no other file that has one. */
  hasMain: boolean;
  /** It has that only in a build that defines one of these macros, as after `#ifdef UNIT_TEST`. */
  mainSwitches?: string[];
  /** The macros of that kind which it defines. */
  definedSwitches?: string[];
}

/** Stands among a file's `functions` if it may test `errno`, or define a function of the math library. */
export const MATH_MEDDLER = 'errno or math';

export function familyOf(language: LoopLanguage | undefined): Family | undefined {
  if (language === 'c' || language === 'cpp' || language === 'cuda') return 'c';
  return language === 'fortran' ? language : undefined;
}

export function contentsOf(family: Family, text: string): Contents {
  return family === 'c' ? cContents(text) : fortranContents(text);
}

const C_COMMENT_OR_LITERAL = /\/\/.*|\/\*[^]*?(?:\*\/|$)|"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])'/g;
const C_INCLUDE = /^[ \t]*#[ \t]*include[ \t]*["<](?:[^">\n]*[/\\])?([^">\n]+)/gm;
/** What follows the parameters of a definition: its body, initialisers, a result type, a qualifier or K&R declarations. */
const AFTER_PARAMETERS = /\s*(?:[{:\w]|->)/y;
const MEDDLES = new RegExp(
  `(?<!strerror\\s*\\(\\s*)\\berrno\\b(?!\\.h|\\s*[=!]=\\s*E(?!DOM|RANGE))|\\b(?:double|float)\\s+${MATH_NAME}\\s*\\([^;)]*\\)\\s*[{\\w]`,
);

function cContents(text: string): Contents {
  const code = text.replace(C_COMMENT_OR_LITERAL, ' ');
  const functions = new Set<string>();
  const needs = new Set<string>();
  let [name, depth] = ['', 0];
  for (const { 0: token, 1: word, index } of code.matchAll(/\b(operator\s*(?:\(\s*\)|[^(;{]*)|\w+)\s*\(|[(){;]/g)) {
    if (token.endsWith('(')) {
      if (word) needs.add(word);
      if (depth++ === 0) name = word?.startsWith('operator') ? 'operator' : (word ?? name);
    } else if (token !== ')') depth = 0;
    else if (depth > 0 && --depth === 0) {
      AFTER_PARAMETERS.lastIndex = index + 1;
      if (AFTER_PARAMETERS.test(code)) functions.add(name);
    }
  }
  if (MEDDLES.test(code)) functions.add(MATH_MEDDLER);
  const includes = Array.from(text.matchAll(C_INCLUDE), ([, file]) => file);
  const hasMain = functions.has('main');
  const mainSwitches = hasMain ? switchesOfMain(code) : undefined;
  const definedSwitches = Array.from(code.matchAll(SWITCH_DEFINITION), ([, name]) => name);
  return {
    functions: [...functions],
    modules: [],
    needs: [...needs],
    includes,
    hasMain,
    mainSwitches,
    definedSwitches,
  };
}

const CONDITIONAL_OR_MAIN = /^[ \t]*#[ \t]*(if|el|endif)(.*)|\bmain\s*\([^;{]*\{/gm;
/** A macro that asks for a trial of the file by itself. A header that is out of view may define any other. */
const SWITCH_NAME = String.raw`\w*(?:TEST|MAIN|DEMO|EXAMPLE|STANDALONE|DEBUG)\w*`;
const SWITCH = new RegExp(String.raw`^(?:def\s|\s*defined|\s)[\s(]*(0|${SWITCH_NAME})[\s)]*$`);
const SWITCH_DEFINITION = new RegExp(String.raw`#[ \t]*define[ \t]+(${SWITCH_NAME})`, 'g');

/** `undefined` unless each `main` stands under a switch, or under `#if 0`. */
function switchesOfMain(code: string): string[] | undefined {
  const open: (string | undefined)[] = [];
  const switches: string[] = [];
  for (const [, directive, rest] of code.matchAll(CONDITIONAL_OR_MAIN)) {
    if (directive === 'el' || directive === 'endif') open.pop();
    if (directive === 'el') open.push(undefined);
    if (directive === 'if') open.push(SWITCH.exec(rest)?.[1]);
    if (directive) continue;
    const name = open.includes('0') ? '0' : open.findLast(Boolean);
    if (!name) return undefined;
    switches.push(name);
  }
  return switches.length > 0 ? switches : undefined;
}

/** A line that starts with `c` and a blank may be a statement in free form, so only `*` and `!` surely start comments. */
const FORTRAN_COMMENT = /(?:[\r\n]+(?:\*|[ \t]*!(?!\$)).*){1,1000}/g;
/**
 * Nothing follows the name, which tells it from `module procedure p` and `module function f()`. The word comes before
 * the look back to the line's start, since a word is searched for many times faster.
 */
const MODULE = /module(?<=^[ \t]*module)[ \t]+([a-z]\w*)[ \t]*(?:$|[!;])/gm;
const PROGRAM = /program(?<=^[ \t]*program)[ \t]+[a-z]\w*[ \t]*(?:$|[!;])/m;
const PROCEDURE = /\b(?:subroutine|function|entry|procedure)[ \t]+([a-z]\w*)/g;
const CALL = /\bcall[ \t]+([a-z]\w*)/g;
const BEFORE_PARENTHESIS = /\b[a-z]\w*(?=[ \t]*\()/g;
const USE = /\buse(?:[ \t]+|[ \t]*::[ \t]*)([a-z]\w*)/g;

function fortranContents(text: string): Contents {
  const code = `\n${text}`.replace(FORTRAN_COMMENT, '').toLowerCase();
  const all = (pattern: RegExp): string[] => [...new Set(Array.from(code.matchAll(pattern), ([, name]) => name))];
  const names = new Set([...all(CALL), ...(code.match(BEFORE_PARENTHESIS) ?? [])]);
  const needs = [...names, ...all(USE).map((name) => `module ${name}`)];
  return { functions: all(PROCEDURE), modules: all(MODULE), needs, hasMain: PROGRAM.test(code) };
}
