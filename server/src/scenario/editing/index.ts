// Help with editing a .nt file. Places are offsets into its text.
export { type Completion, completionsAt } from './completion';
export { formatScenario } from './format';
export { explainAt } from './hover';
export { definitionAt, mentionsAt, rename, renameTargetAt } from './navigation';
export { type OutlineItem, outlineOf } from './outline';
export { summaryOf } from './reference';
