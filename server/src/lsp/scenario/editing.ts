import {
  CodeActionKind,
  type CompletionItem,
  CompletionItemKind,
  type CompletionParams,
  type Diagnostic,
  type DocumentSymbol,
  LSPErrorCodes,
  type Range,
  ResponseError,
  SymbolKind,
  type TextDocumentPositionParams,
} from 'vscode-languageserver';
import { TextDocument } from 'vscode-languageserver-textdocument';
import { definesOnly, type Problem } from '../../scenario';
import * as editing from '../../scenario/editing';
import { SEVERITIES } from '../diagnostics';
import type { Feature, Server } from '../feature';
import { code, markdown, prose } from '../markdown';
import { type OpenScenario, scenarioOf } from './documents';
import { registerForScenarios, staticCapabilities } from './registration';

const COMPLETION_KINDS = {
  keyword: CompletionItemKind.Keyword,
  site: CompletionItemKind.Variable,
  name: CompletionItemKind.EnumMember,
  value: CompletionItemKind.Value,
  variable: CompletionItemKind.Field,
  function: CompletionItemKind.Function,
};

const SYMBOL_KINDS = {
  setting: SymbolKind.Property,
  site: SymbolKind.Variable,
  event: SymbolKind.Event,
  expectation: SymbolKind.Boolean,
  block: SymbolKind.Function,
  variable: SymbolKind.Field,
  message: SymbolKind.Struct,
  algorithm: SymbolKind.Class,
};

export function scenarioEditing(server: Server): Feature {
  serveNames(server);
  serveText(server);
  return {
    capabilities: staticCapabilities,
    initialized: (client) => registerForScenarios(server.connection, client),
    diagnostics(document) {
      const open = scenarioOf(server, document);
      return open ? shownProblems(open).map((problem) => toDiagnostic(open, problem)) : [];
    },
    hover(document, position) {
      const open = scenarioOf(server, document);
      const found = open && editing.explainAt(open, document.offsetAt(position));
      if (!found) return undefined;
      const example = found.example ? `\`\`\`tokenloop-scenario\n${found.example}\n\`\`\`` : '';
      return {
        contents: markdown(`**${code(found.title)}**`, prose(found.meaning), example),
        range: open.rangeOf(found.span),
      };
    },
    codeActions(document, range) {
      const open = scenarioOf(server, document);
      if (!open) return [];
      const [start, end] = [document.offsetAt(range.start), document.offsetAt(range.end)];
      return open.problems
        .filter(({ span, suggestion }) => suggestion !== undefined && span.start <= end && start <= span.end)
        .map((problem) => ({
          title: `Change to '${problem.suggestion}'`,
          kind: CodeActionKind.QuickFix,
          isPreferred: true,
          diagnostics: [toDiagnostic(open, problem)],
          edit: { changes: { [document.uri]: [{ range: open.rangeOf(problem.span), newText: problem.suggestion! }] } },
        }));
    },
  };
}

/** The loop analysis reports a loop block's faults more exactly. A file of loops alone is an exercise, and needs no sites; nor does one of algorithms alone. */
function shownProblems({ problems, syntax }: OpenScenario): Problem[] {
  const { tokens, statements } = syntax;
  if (definesOnly(syntax)) return problems.filter(({ code }) => !code.startsWith('missing-'));
  const loops = new Set(tokens.filter(({ kind }) => kind === 'raw').map(({ start }) => start));
  const isExercise = loops.size > 0 && statements.every(({ kind }) => kind === 'loop');
  return problems.filter(({ code, span }) =>
    code === 'syntax' ? !loops.has(span.start) : !(isExercise && ['missing-sites', 'duplicate'].includes(code)),
  );
}

function toDiagnostic({ rangeOf }: OpenScenario, { span, severity, code, message }: Problem): Diagnostic {
  return { range: rangeOf(span), severity: SEVERITIES[severity], code, message, source: 'tokenloop' };
}

/** Makes a handler for a request about a place in a scenario. */
function atOffset<Params extends TextDocumentPositionParams, Result>(
  server: Server,
  answer: (open: OpenScenario, offset: number, params: Params) => Result,
): (params: Params) => Result | null {
  return (params) => {
    const open = scenarioOf(server, server.documents.get(params.textDocument.uri));
    return open ? answer(open, open.document.offsetAt(params.position), params) : null;
  };
}

function unlessRefused<T>(answer: T | string): T {
  if (typeof answer === 'string') throw new ResponseError(LSPErrorCodes.RequestFailed, answer);
  return answer;
}

function serveNames(server: Server): void {
  const { connection } = server;
  const mentions = atOffset(server, (open, offset) =>
    editing.mentionsAt(open, offset).map((span) => ({ uri: open.document.uri, range: open.rangeOf(span) })),
  );
  connection.onReferences(mentions);
  connection.onDocumentHighlight(mentions);
  connection.onDefinition(
    atOffset(server, (open, offset) => {
      const found = editing.definitionAt(open, offset);
      if (!found?.file) return found && { uri: open.document.uri, range: open.rangeOf(found) };
      const uri = open.used[found.file.name];
      const file = TextDocument.create(uri, open.document.languageId, 0, found.file.text);
      return uri ? { uri, range: { start: file.positionAt(found.start), end: file.positionAt(found.end) } } : undefined;
    }),
  );
  connection.onPrepareRename(atOffset(server, (open, offset): Range => open.rangeOf(unlessRefused(editing.renameTargetAt(open, offset)))));
  connection.onRenameRequest(
    atOffset(server, (open, offset, { newName }) => {
      const edits = unlessRefused(editing.rename(open, offset, newName));
      return { changes: { [open.document.uri]: edits.map(({ span, text }) => ({ range: open.rangeOf(span), newText: text })) } };
    }),
  );
}

function serveText(server: Server): void {
  const { connection, documents } = server;
  connection.onCompletion(
    atOffset(server, (open, offset, { context }: CompletionParams) => {
      const { start, items } = editing.completionsAt(open, offset, context?.triggerCharacter === ' ');
      const toItem = ({ label, kind, detail, meaning }: editing.Completion, rank: number): CompletionItem => ({
        label,
        kind: COMPLETION_KINDS[kind],
        detail,
        documentation: meaning && markdown(prose(meaning)),
        sortText: String(rank).padStart(4, '0'),
        textEdit: { range: open.rangeOf({ start, end: offset }), newText: label },
      });
      // An incomplete list is asked for again at each key, and so closes as soon as the value is whole.
      return { isIncomplete: items.length > 0, items: items.map(toItem) };
    }),
  );
  connection.onDocumentSymbol(({ textDocument }) => {
    const open = scenarioOf(server, documents.get(textDocument.uri));
    const toSymbol = ({ label, kind, span, children }: editing.OutlineItem): DocumentSymbol => {
      const range = open!.rangeOf(span);
      return { name: label, kind: SYMBOL_KINDS[kind], range, selectionRange: range, children: children.map(toSymbol) };
    };
    return open && editing.outlineOf(open.syntax).map(toSymbol);
  });
  connection.onDocumentFormatting(({ textDocument, options: { insertSpaces, tabSize } }) => {
    const open = scenarioOf(server, documents.get(textDocument.uri));
    if (!open) return null;
    const { text } = open.syntax;
    const newText = editing.formatScenario(open.syntax, insertSpaces ? ' '.repeat(tabSize) : '\t');
    return newText === text ? [] : [{ range: open.rangeOf({ start: 0, end: text.length }), newText }];
  });
}
