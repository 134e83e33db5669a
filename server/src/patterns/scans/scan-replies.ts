import { ts } from 'ts-morph';
import { chained } from '../../flow/step-forward';
import { joinTrails, loopTarget, memberTrail, parameterTrail, type Trail, trailInto, trailOf } from '../../flow/trail';
import type { Operation } from '../../model/operation';
import { wrapped } from '../../syntax/nodes';
import { replyTrail } from '../replies/reply-trail';

/** One place that receives what a scan iterator yields: a `for await` loop, or a stream's `data` listener. */
export interface Consumer {
  loop: ts.ForOfStatement | undefined;
  item: Trail;
}

/** Where the cursor that a scan answers goes. */
export function cursorTrail(call: Operation): Trail {
  return memberTrail(replyTrail(call), (name) => name === '0' || name === 'cursor');
}

/** Where the page that a scan answers goes. */
export function pageTrail(call: Operation): Trail {
  return memberTrail(replyTrail(call), (name) => /^(?:1|keys|members|entries|tuples)$/.test(name ?? ''));
}

export function consumersOf(iterator: Operation): Consumer[] {
  return trailOf(iterator.node).reads.flatMap((read): Consumer[] => {
    const { parent } = read;
    if (ts.isForOfStatement(parent)) return [{ loop: parent, item: trailInto(loopTarget(parent)) }];
    const listeners: Trail[] = [];
    for (let on = chained(read, 'on'); on; on = chained(wrapped(on), 'on')) {
      const [event, listener] = on.arguments;
      const item = event && ts.isStringLiteralLike(event) && event.text === 'data' && parameterTrail(listener, 0);
      if (item) listeners.push(item);
    }
    return listeners.length > 0 ? [{ loop: undefined, item: joinTrails(listeners) }] : [];
  });
}
