// What users saved with a release must open in every later one. Add files to stored/, and never rewrite one.
import { readdirSync, readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { readTrace } from '../../server/src/trace';
import { run } from '../bridge/helpers';
import { ok } from './helpers';

test.each(readdirSync('test/mutex/stored'))('%s opens, and its scenario still gives the same run', (name) => {
  const { recipe, report } = ok(readTrace(readFileSync(`test/mutex/stored/${name}`, 'utf8'))).trace;
  expect({ ...run(recipe.text), watched: report.watched }).toMatchObject(report);
});
