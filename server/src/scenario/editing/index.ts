// Help with editing a .nt file. Places are offsets into its text.
export { type Completion, completionsAt } from './completion';
export { formatScenario } from './format';
export { explainAt } from './hover';
export { type OutlineItem, outlineOf } from './outline';
export { definitionAt, mentionsAt, renameSite, renameTargetAt } from './sites';
export { summaryOf } from './reference';
