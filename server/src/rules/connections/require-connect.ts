import path from 'node:path';
import { ts } from 'ts-morph';
import { commandsWhere } from '../../commands/table';
import { canAwait } from '../../fixes/add-await';
import { insertStatementAfter } from '../../fixes/edits/statements';
import { type Fix, manualFix } from '../../fixes/fix';
import { statementsOf } from '../../flow/guards';
import { messages } from '../../messages';
import type { Creation } from '../../model/clients';
import { needsConnectedClient } from '../../model/companions';
import type { SourceContext } from '../../model/context';
import { type ClientUses, escapes, isExportedBy, takerOf, usesOfClient } from '../../patterns/connections/client-uses';
import { headOf } from '../../patterns/connections/creations';
import { isMentioned, namesInWorkspace } from '../../patterns/mentions';
import { isInvocation, wrapped } from '../../syntax/nodes';
import { identifiersNamed } from '../../syntax/references';
import { isKnown } from '../../resolve/resolved';
import type { Rule } from '../rule';

export const requireConnect: Rule = {
  id: 'require-connect',
  summary: 'A node-redis client that is used and never connected.',
  severity: 'warning',
  fix: 'connect it',
  *check(context) {
    for (const creation of context.usage.creations) {
      if (!creation.connection.failsUnconnected) continue;
      const uses = usesOfClient(creation.node);
      if (uses.methods.some(({ name }) => name === 'connect') || !isUsed(context, creation, uses)) continue;
      if (!uses.passes.every((pass) => isOnlyUsedAt(context, pass)) || mayBeConnected(context, creation, uses))
        continue;
      yield {
        at: headOf(creation.node),
        message: messages().connections.neverConnected,
        fixes: () => [addConnect(creation)],
      };
    }
  },
};

const COMMON_COMMANDS = [...commandsWhere(({ access }) => access !== undefined), 'PUBLISH', 'SUBSCRIBE'];

function isUsed({ operations, workspace, file }: SourceContext, creation: Creation, uses: ClientUses): boolean {
  if (uses.passes.length > 0 || operations.some(({ client }) => client.creation === creation)) return true;
  if (!workspace || !escapes(uses)) return false;
  // Other code gets the client by importing this file, or from a container.
  const isImported = workspace
    .filesMentioning(path.parse(file.fileName.replace(/\/index\.\w+$/, '')).name)
    .some((other) => other !== file.fileName);
  return (
    (isImported || /\b(?:useFactory|useValue|register|decorate|bind)\b/.test(file.text)) &&
    COMMON_COMMANDS.some((command) => workspace.sends(command))
  );
}

/** Whether a place hands the client to what will not connect it, or only exports it. */
function isOnlyUsedAt({ usage }: SourceContext, pass: ts.Node): boolean {
  const taker = takerOf(pass);
  return isExportedBy(pass) || (taker !== undefined && isInvocation(taker) && needsConnectedClient(usage, taker));
}

/** Whether any `connect` in sight may be this client's. */
function mayBeConnected(context: SourceContext, creation: Creation, uses: ClientUses): boolean {
  const { workspace, usage, file } = context;
  const isShared =
    uses.isExported || uses.isReturned || uses.passes.some((pass) => !ts.findAncestor(pass, isInvocation));
  // Keyv connects the client that it is given.
  if (isShared && (!workspace || isMentioned(context, workspace, 'keyv'))) return true;
  const names =
    isShared && workspace ? namesInWorkspace(context, workspace, 'connect') : identifiersNamed(file, 'connect');
  return names.some(({ parent }) => {
    if (!ts.isPropertyAccessExpression(parent)) return ts.isBindingElement(parent);
    const client = usage.clientOf(parent.expression);
    if (client) return (client.creation ?? creation) === creation;
    // The application's own `connect` is judged by what is in it, and a package's is not the client's.
    return !isKnown(usage.resolver.valueOf(parent));
  });
}

/** Editor-only, since commands that failed then run, and the code waits for a server. */
function addConnect({ node }: Creation): Fix | undefined {
  const { parent } = wrapped(node);
  if (!ts.isVariableDeclaration(parent) || !ts.isIdentifier(parent.name) || !canAwait(node)) return undefined;
  const name = parent.name.text;
  const declared = parent.parent.parent as ts.Statement;
  const later = statementsOf(declared.parent).filter(({ pos }) => pos >= declared.end);
  const firstOther = later.findIndex((statement) => !statement.getText().startsWith(`${name}.on(`));
  const last = (firstOther === -1 ? later : later.slice(0, firstOther)).at(-1) ?? declared;
  return manualFix(messages().connections.addConnect, insertStatementAfter(last, `await ${name}.connect()`));
}
