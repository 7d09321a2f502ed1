// Races found in DataRaceBench. The analysis sees neither a file's name nor anything in its comments.
// npm run bench -- races --dataracebench DIR [--verbose]
import { readdirSync } from 'node:fs';
import { dirname, extname, join } from 'node:path';
import { absolutePath, NodeHost, readText } from '../../server/src/host';
import { languageOfPath, LoopAnalyser } from '../../server/src/loops';
import { suites } from './options';
import { readTable } from './tables';

const analyser = new LoopAnalyser(new NodeHost());

async function judge(folder: string, file: string, isRacy: boolean) {
  const real = absolutePath(folder, file);
  const language = languageOfPath(real)!;
  const path = absolutePath(dirname(real), `program${extname(real)}`);
  const { report } = (await analyser.open(language)).analyse({ path, language, text: readText(real) }, {});
  const verdicts = [
    ...report.loops.map(({ race, races, raceReason, line }) => ({ race, line, text: races[0]?.message ?? raceReason })),
    ...report.unknownRegions.map(({ line, raceReason }) => ({ race: 'unknown', line, text: raceReason })),
    ...report.races
      .filter(({ kind }) => kind === 'data-race')
      .map(({ race, sink, message }) => ({ race, line: sink.line, text: message })),
  ];
  const [worst] = ['proven', 'possible', 'unknown'].flatMap((verdict) =>
    verdicts.filter(({ race }) => race === verdict),
  );
  const race = worst?.race ?? 'none';
  const isFound = race === 'proven' || race === 'possible';
  const detail = worst && `${worst.line}: ${worst.text}`;
  return { file, isRacy, race, isFound, detail, isFortran: language === 'fortran' };
}

function print(title: string, results: Awaited<ReturnType<typeof judge>>[], listsMistakes: boolean) {
  const count = (isRacy: boolean, isFound: boolean) =>
    results.filter((one) => one.isRacy === isRacy && one.isFound === isFound).length;
  const [found, missed, alarms] = [count(true, true), count(true, false), count(false, true)];
  const wronglyProven = results.filter(({ isRacy, race }) => !isRacy && race === 'proven').length;
  const f1 = ((2 * found) / (2 * found + missed + alarms)).toFixed(3);
  console.log(
    `${title}: ${results.length} files, ${found} of ${found + missed} races found, ${alarms} false alarms (${wronglyProven} proven), F1 ${f1}`,
  );
  for (const { file, isRacy, race, isFound, detail } of listsMistakes ? results : []) {
    if (isRacy !== isFound || race === 'unknown') console.log(`    ${file} ${race} ${detail ?? ''}`);
  }
}

async function main(folder: string) {
  const labels = new Map(readTable('dataracebench-loops.tsv').map(({ file, race }) => [file, race === 'yes']));
  const files = ['micro-benchmarks', 'micro-benchmarks-fortran']
    .flatMap((part) => readdirSync(join(folder, part)).map((name) => `${part}/${name}`))
    .filter((file) => /-(yes|no)\.\w+$/.test(file) && languageOfPath(file));
  const results = [];
  for (const file of files) results.push(await judge(folder, file, labels.get(file) ?? /-yes\./.test(file)));
  for (const [name, isFortran] of [
    ['C and C++', false],
    ['Fortran', true],
  ] as const) {
    const all = results.filter((one) => one.isFortran === isFortran);
    print(
      `${name}, loops only`,
      all.filter(({ file }) => labels.has(file)),
      true,
    );
    print(`${name}, whole suite`, all, process.argv.includes('--verbose'));
  }
}

if (suites.dataracebench) void main(suites.dataracebench);
else console.log('DataRaceBench: not measured; give its checkout with --dataracebench DIR.');
