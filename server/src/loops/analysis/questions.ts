// A cached result keeps the questions that it asked about the program, and holds as long as their answers are the same.
import type { WholeProgram } from './whole-program';

type Topic = {
  [Name in keyof WholeProgram]: WholeProgram[Name] extends (...operands: never[]) => unknown ? Name : never;
}[keyof WholeProgram];

export interface Question {
  topic: Topic;
  operands: unknown[];
  answer: unknown;
}

export interface Remembered<T> {
  value: T;
  questions: readonly Question[];
}

/** An answer with a `key` is compared by it, and any other by identity. */
export const comparable = (answer: unknown): unknown =>
  typeof answer === 'object' && answer !== null && 'key' in answer ? answer.key : answer;

function put(program: WholeProgram, { topic, operands }: Omit<Question, 'answer'>): unknown {
  return (program[topic] as (...operands: unknown[]) => unknown)(...operands);
}

export function isCurrent<T>(known: Remembered<T> | undefined, program: WholeProgram): known is Remembered<T> {
  return known?.questions.every((question) => comparable(put(program, question)) === question.answer) ?? false;
}

/** Asks the program on behalf of one result. */
export class Inquiry {
  private readonly questions: Question[] = [];
  private readonly asked = new Map<unknown, Question[]>();

  constructor(private readonly program: WholeProgram) {}

  ask<Name extends Topic>(topic: Name, ...operands: Parameters<WholeProgram[Name]>): ReturnType<WholeProgram[Name]> {
    const answer = put(this.program, { topic, operands });
    this.note({ topic, operands, answer: comparable(answer) });
    return answer as ReturnType<WholeProgram[Name]>;
  }

  private note(question: Question): void {
    const { topic, operands } = question;
    const alike = this.asked.get(operands[0]) ?? this.asked.set(operands[0], []).get(operands[0])!;
    if (alike.some((known) => known.topic === topic && known.operands.every((each, at) => each === operands[at])))
      return;
    alike.push(question);
    this.questions.push(question);
  }

  /** Builds on another result. */
  use<T>({ value, questions }: Remembered<T>): T {
    for (const question of questions) this.note(question);
    return value;
  }

  remember<T>(value: T): Remembered<T> {
    return { value, questions: [...this.questions] };
  }
}
