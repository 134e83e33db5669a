import { ts } from 'ts-morph';
import { guardsOf } from '../../flow/guards';
import { functionBehind } from '../../flow/origins';
import type { SourceContext } from '../../model/context';
import { textOf } from '../../resolve/value';
import { contains, findOwn, type FunctionNode } from '../../syntax/nodes';
import { accessesNamed } from '../../syntax/references';
import { catchAround } from '../replies/rejections';

/** The `throw` statements that every error of a client reaches in its listener. */
export function rethrowsIn({ file, usage }: SourceContext): Set<ts.ThrowStatement> {
  const listens = file.text.includes('throw')
    ? ['on', 'once', 'addListener'].flatMap((name) => accessesNamed(file, name))
    : [];
  return new Set(
    listens.flatMap(({ parent: call, expression }) => {
      const [event, listener] = ts.isCallExpression(call) ? call.arguments : [];
      if (!event || !listener || textOf(usage.evaluator.evaluate(event)) !== 'error') return [];
      const fn = functionBehind(usage, listener);
      const thrown =
        fn && contains(file, fn) ? findOwn(fn, ts.isThrowStatement).filter((each) => isCertain(fn, each)) : [];
      return thrown.length > 0 && usage.clientOf(expression) ? thrown : [];
    }),
  );
}

/** A throw for some errors only, such as a wrong password, is meant to end the process. */
function isCertain(listener: FunctionNode, thrown: ts.ThrowStatement): boolean {
  const error = listener.parameters[0]?.name.getText();
  const isPicked = ts.findAncestor(thrown, (node) =>
    node === listener ? 'quit' : ts.isCaseBlock(node) || ts.isCatchClause(node),
  );
  if (isPicked || catchAround(thrown)) return false;
  return guardsOf(thrown).every(({ condition, holds }) => holds && condition.getText() === error);
}
