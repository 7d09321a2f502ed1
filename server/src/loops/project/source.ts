import type { LoopOptions } from '../../protocol/loops';
import type { Program } from '../ir';
import type { Reader, SourceFile } from '../languages/front-end';

const MAX_CHARACTERS = 10_000_000;

export function* readSource(reader: Reader, file: SourceFile, options: LoopOptions): Generator<void, Program> {
  if (file.text.length <= MAX_CHARACTERS) {
    // An editor ends a line at a lone carriage return, and the grammars do not.
    const source = { ...file, text: file.text.replace(/\r(?!\n)/g, '\n') };
    return reader.readInSteps ? yield* reader.readInSteps(source, options) : reader.read(source, options);
  }
  const message = `This file has more than ${MAX_CHARACTERS / 1e6} million characters, and is not analysed.`;
  return {
    ...reader.read({ ...file, text: '' }, options),
    problems: [{ kind: 'limit', message, span: { start: 0, end: 0 } }],
  };
}
