import { ts } from 'ts-morph';
import { SCANS } from '../../commands/table';
import { originOf } from '../../flow/origins';
import type { Operation } from '../../model/operation';
import { calleeName } from '../../syntax/nodes';
import type { List, Tracer } from './list';

/** The keys in the reply of one SCAN step, or a reply among those of `Promise.all`. */
export function pageOf(tracer: Tracer, whole: ts.Expression, member: string | undefined): List | undefined {
  const origin = originOf(tracer.usage, whole);
  const [promises] = calleeName(origin) === 'Promise.all' ? (origin as ts.CallExpression).arguments : [];
  const promise = promises && ts.isArrayLiteralExpression(promises) ? promises.elements[Number(member)] : undefined;
  if (promise) return tracer.listOf(promise);
  const scan = scanBehind(tracer, whole);
  return scan && /^(?:1|keys|members)$/.test(member ?? '')
    ? { form: 'array', size: 'limited', reply: scan }
    : undefined;
}

export function iteratedPage(tracer: Tracer, iterator: ts.Expression): List | undefined {
  const scan = scanBehind(tracer, iterator);
  const yieldsPages = scan?.client.dialect.scanIteratorYields === 'pages';
  return yieldsPages ? { form: 'array', size: 'limited', reply: scan } : undefined;
}

export function scanBehind(tracer: Tracer, expression: ts.Expression): Operation | undefined {
  const call = tracer.index.at(originOf(tracer.usage, expression));
  return call && SCANS.has(call.command) ? call : undefined;
}
