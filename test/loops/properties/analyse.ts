import { NodeHost } from '../../../server/src/host';
import { languageOfPath, LoopAnalyser } from '../../../server/src/loops';

const analyser = new LoopAnalyser(new NodeHost({ wasmFolder: 'dist' }));

export async function analyse(path: string, text: string) {
  const language = languageOfPath(path)!;
  const document = await analyser.open(language);
  const { report } = document.analyse({ path, language, text }, {});
  return report;
}
