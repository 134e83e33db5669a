import type {
  ClientCapabilities,
  CodeAction,
  Command,
  Diagnostic,
  PublishDiagnosticsParams,
} from 'vscode-languageserver';

// What the server has to say is cut down here to what the editor declared that it understands.

/** Carries a fix to an editor that takes only commands. Its argument is a `WorkspaceEdit`. */
export const APPLY_EDIT_COMMAND = 'redisLint.applyEdit';

const DEFAULT_SAVE_BUDGET_MS = 2000;

export interface EditSupport {
  /** Whether the editor refuses an edit that was made for an older version of the text. */
  hasVersions: boolean;
  /** It must create files and have versions, or it would apply half of an edit that has gone stale. */
  canEditFiles: boolean;
  /** Whether the editor shows a note beside a rename's edits. */
  hasAnnotations: boolean;
  /** Whether the editor asks for an action's edit once the action is chosen. */
  canResolve: boolean;
  canApplyEdits: boolean;
  /** How long fix-on-save may take. */
  saveBudgetMs: number;
}

export function editSupport(
  { workspace, textDocument }: ClientCapabilities,
  saveBudgetMs: number | undefined,
): EditSupport {
  const { documentChanges = false, resourceOperations, changeAnnotationSupport } = workspace?.workspaceEdit ?? {};
  const { dataSupport = false, resolveSupport } = textDocument?.codeAction ?? {};
  return {
    hasVersions: documentChanges,
    canEditFiles: documentChanges && (resourceOperations?.includes('create') ?? false),
    hasAnnotations: documentChanges && !!changeAnnotationSupport && !!textDocument?.rename?.honorsChangeAnnotations,
    canResolve: dataSupport && (resolveSupport?.properties.includes('edit') ?? false),
    canApplyEdits: workspace?.applyEdit ?? false,
    saveBudgetMs: saveBudgetMs ?? DEFAULT_SAVE_BUDGET_MS,
  };
}

export function fitDiagnostics(
  { uri, version, diagnostics }: PublishDiagnosticsParams,
  capabilities: ClientCapabilities,
): PublishDiagnosticsParams {
  return {
    uri,
    version: capabilities.textDocument?.publishDiagnostics?.versionSupport ? version : undefined,
    diagnostics: diagnostics.map((diagnostic) => fitDiagnostic(diagnostic, capabilities)),
  };
}

export function fitActions(actions: CodeAction[], capabilities: ClientCapabilities): (CodeAction | Command)[] {
  const { codeActionLiteralSupport, isPreferredSupport } = capabilities.textDocument?.codeAction ?? {};
  if (codeActionLiteralSupport) {
    return actions.map((action) => ({
      ...action,
      isPreferred: isPreferredSupport ? action.isPreferred : undefined,
      diagnostics: action.diagnostics?.map((diagnostic) => fitDiagnostic(diagnostic, capabilities)),
    }));
  }
  if (!capabilities.workspace?.applyEdit) return [];
  return actions.flatMap(
    ({ title, edit, command }) => command ?? (edit ? { title, command: APPLY_EDIT_COMMAND, arguments: [edit] } : []),
  );
}

function fitDiagnostic(diagnostic: Diagnostic, { textDocument }: ClientCapabilities): Diagnostic {
  const { codeDescriptionSupport, relatedInformation, tagSupport } = textDocument?.publishDiagnostics ?? {};
  return {
    ...diagnostic,
    codeDescription: codeDescriptionSupport ? diagnostic.codeDescription : undefined,
    relatedInformation: relatedInformation ? diagnostic.relatedInformation : undefined,
    tags: tagSupport && diagnostic.tags?.filter((tag) => tagSupport.valueSet.includes(tag)),
  };
}
