import { parentPort, workerData } from 'node:worker_threads';
import { SourceAnalyser } from './loops-analyser';
import type { Source } from './loops-files';

const port = parentPort!;
const analyser = new SourceAnalyser(workerData);

// As text, which crosses to the main thread several times faster than a cloned tree of objects.
port.on('message', async (source: Source) => port.postMessage(JSON.stringify(await analyser.analyse(source))));
