import path from 'node:path';
import { ts } from 'ts-morph';
import { enterCall } from '../../resolve/enter-call';
import type { Evaluator } from '../../resolve/evaluator';
import { asWritten } from '../../resolve/frames';
import { helperOf } from '../../resolve/helpers';
import { textOf } from '../../resolve/value';
import { calledName, calleeName, isInvocation, methodCall, returnedExpressions } from '../../syntax/nodes';
import { nearestManifest } from '../../workspace/manifest';
import { joinPath } from '../../workspace/paths';

const READS_FILE = /^read(?:Text)?File(?:Sync)?$/;
const MAX_DEPTH = 12;

/** The text of the `.lua` file that an expression reads, itself or through a helper. No other kind of file is opened. */
export function luaFileText(outer: Evaluator, written: ts.Expression, depth = 0): string | undefined {
  const { view, node } = followed(outer, written);
  if (depth > MAX_DEPTH) return undefined;
  if (ts.isAwaitExpression(node)) return luaFileText(view, node.expression, depth + 1);
  if (!ts.isCallExpression(node)) return undefined;
  const method = methodCall(node);
  if (method?.name === 'toString') return luaFileText(view, method.receiver, depth + 1);
  const helper = helperOf(view.resolver, node);
  if (helper) {
    const [result, ...others] = returnedExpressions(helper);
    const inner = view.within(enterCall(view, helper, node, view.frame));
    return result && others.length === 0 ? luaFileText(inner, result, depth + 1) : undefined;
  }
  const [first] = node.arguments;
  const file = first && READS_FILE.test(calledName(node)) ? pathOf(view, first, depth) : undefined;
  if (!file?.endsWith('.lua')) return undefined;
  const { project } = view.resolver;
  // A service is started in its package's folder.
  const manifest = nearestManifest(project, node.getSourceFile().fileName);
  const whole = path.isAbsolute(file) ? joinPath(file) : manifest && joinPath(path.dirname(manifest), file);
  return whole && project.kind(whole) === 'file' ? project.text(whole) : undefined;
}

function followed(outer: Evaluator, written: ts.Expression): { view: Evaluator; node: ts.Expression } {
  const { node, frame } = asWritten({ node: written, frame: outer.frame });
  const view = outer.within(frame);
  return { view, node: view.definition(node) };
}

/** The path that an expression spells. A file's URL stands for its path. */
function pathOf(outer: Evaluator, written: ts.Expression, depth: number): string | undefined {
  const { view, node } = followed(outer, written);
  const text = textOf(view.evaluate(written, outer.frame));
  if (text !== undefined || depth > MAX_DEPTH) return text;
  const { fileName } = node.getSourceFile();
  if (/^(?:__dirname|import\.meta\.dirname)$/.test(node.getText())) return path.dirname(fileName);
  if (/^(?:__filename|import\.meta\.(?:url|filename))$/.test(node.getText())) return fileName;
  if (calleeName(node) === 'process.cwd') return '.';
  const all = (nodes: readonly ts.Expression[]): string[] | undefined => {
    const parts = nodes.map((each) => pathOf(view, each, depth + 1));
    return parts.every((part) => part !== undefined) ? parts : undefined;
  };
  if (ts.isBinaryExpression(node) && node.operatorToken.kind === ts.SyntaxKind.PlusToken)
    return all([node.left, node.right])?.join('');
  if (ts.isTemplateExpression(node)) {
    const spans = node.templateSpans;
    const parts = all(spans.map(({ expression }) => expression));
    return parts && node.head.text + spans.map(({ literal }, at) => `${parts[at]}${literal.text}`).join('');
  }
  const [first, ...rest] = (isInvocation(node) && all(node.arguments ?? [])) || [];
  if (first === undefined || !isInvocation(node)) return undefined;
  switch (calledName(node)) {
    case 'join':
    case 'resolve':
      return path.join(first, ...rest);
    case 'dirname':
      return path.dirname(first);
    case 'fileURLToPath':
      return first;
    case 'URL':
      return rest[0] && path.join(path.dirname(rest[0]), first);
    default:
      return undefined;
  }
}
