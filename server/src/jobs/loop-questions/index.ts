// What the server may ask about an open document, through `Analyses.ask`. Questions and answers are plain data.
import { explain } from './explain';
import { fixes } from './fixes';
import { scenario } from './scenario';
import { transformations, work } from './summary';

export const QUESTIONS = { explain, fixes, scenario, transformations, work };
