import { ts } from 'ts-morph';
import { commandOfMethod } from '../../commands/methods';
import { isNothing } from '../../flow/comparisons';
import { destinationOf } from '../../flow/destinations';
import { callableAround } from '../../flow/functions';
import { CHOICES, originsOf, THROUGH } from '../../flow/origins';
import { stepForward } from '../../flow/step-forward';
import { joinTrails, pastFallbacks, type Trail, trailOf } from '../../flow/trail';
import type { SourceContext } from '../../model/context';
import type { Operation } from '../../model/operation';
import { returnedExpressions, unwrap } from '../../syntax/nodes';
import { isWrite } from '../../syntax/references';
import { perSubject } from '../lookups';
import { LOGGER } from '../vocabulary/work-names';
import { mayGiveList, parseOf, withElements } from './parsed-replies';
import { replyTrail } from './reply-trail';

/** Where a reply goes in the file being checked, in each form that wrappers may have given it. */
export interface HandedReply {
  /** As the client gave it. */
  plain: Trail;
  /** As `JSON.parse` gave it, on some way through the wrappers. */
  parsed: Trail;
}

interface Forms {
  isPlain: boolean;
  isParsed: boolean;
}

/** The calls by which an operation is reached, from the one that names the command to the one in this file. */
export function callsOutward({ node, via }: Operation): ts.CallExpression[] {
  return [node, ...via.map((hop) => hop.node)].filter(ts.isCallExpression).reverse();
}

/** Follows a reply from the command, out through each wrapper that returns it. */
export const handedReply = perSubject((context, call: Operation): HandedReply => {
  const nothing = joinTrails([]);
  let reply = { plain: nothing, parsed: nothing };
  const calls = callsOutward(call);
  // What a library or a script gives its caller is not the command's reply.
  const isOwn = call.via.length === 0 || (!call.batch && isCommandCall(context, call, calls[0]));
  let forms: Forms = { isPlain: isOwn, isParsed: isOwn && call.client.dialect.serializesValues };
  for (const node of calls) {
    const trail = replyTrail({ ...call, node });
    const plain = forms.isPlain ? trail : nothing;
    reply = { plain, parsed: joinTrails([parsedFrom(call, plain), forms.isParsed ? trail : nothing]) };
    if (node !== call.node) forms = returnedForms(context, node, forms, reply);
  }
  return reply;
});

function isCommandCall({ usage }: SourceContext, { command }: Operation, node?: ts.CallExpression): boolean {
  const method = node && usage.commandAt(node)?.method;
  return method !== undefined && (commandOfMethod(method)?.command ?? command) === command;
}

function parsedFrom({ command }: Operation, plain: Trail): Trail {
  const values = pastFallbacks(plain);
  const texts = mayGiveList(command) ? withElements(values) : values;
  // A second argument is a reviver.
  const parses = texts.reads.flatMap((read) => parseOf(read) ?? []).filter((parse) => parse.arguments.length === 1);
  return joinTrails(parses.map((parse) => pastChoices(trailOf(parse))));
}

/** Goes on through `?:`, `??`, `||` and `&&`. */
export function pastChoices(trail: Trail): Trail {
  const onward = trail.reads.flatMap((read) => {
    const step = stepForward(read);
    return step.kind === 'chosen' ? pastChoices(trailOf(step.node)) : [];
  });
  return joinTrails([trail, ...onward]);
}

/** In which forms the wrapper round a call returns its reply. */
function returnedForms({ usage }: SourceContext, node: ts.CallExpression, given: Forms, reply: HandedReply): Forms {
  const fn = callableAround(node);
  const results = (fn ? returnedExpressions(fn) : [])
    .flatMap((result) => originsOf(usage, result, [THROUGH.await, THROUGH.and, ...CHOICES]))
    .filter((result) => !isBlank(result));
  const isAmong = ({ reads }: Trail, result: ts.Expression): boolean => reads.some((read) => unwrap(read) === result);
  const isPlain = (result: ts.Expression): boolean => (result === node ? given.isPlain : isAmong(reply.plain, result));
  const isParsed = (result: ts.Expression): boolean =>
    result === node ? given.isParsed : isAmong(reply.parsed, result);
  return {
    isPlain: results.length > 0 && results.every(isPlain),
    isParsed: results.some(isParsed) && !mayBeChanged(reply.parsed),
  };
}

/** What a wrapper answers when it has nothing. */
function isBlank(node: ts.Expression): boolean {
  return isNothing(node) || ts.isLiteralExpression(node) || /^(?:\[\]|\{\}|false)$/.test(node.getText());
}

/** Whether the code writes to a value's fields, or hands it to a function for an effect. */
export function mayBeChanged({ reads }: Trail): boolean {
  return reads.some((read) => {
    const step = stepForward(read);
    if (step.kind === 'accessed') return isWrite(step.node) || mayBeChanged(trailOf(step.node));
    if (step.kind !== 'passed' || LOGGER.test(step.node.expression.getText().replace(/^this\./, ''))) return false;
    return destinationOf(step.node).isDiscarded;
  });
}
