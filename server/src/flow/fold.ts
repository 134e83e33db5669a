/** Answers a question for a place. `answer` may ask about the places behind it, and may be run more than once. */
export type Fold<T> = (place: unknown, answer: () => T) => T;

/** How many answers may wait on the call stack. This changes no answer. */
const STACK_ROOM = 50;

/**
 * Works a value out backward, from the answers for its sources. Like a `Walk`, it stops only at a place that it has
 * been to. That place gives the same answer again, or `circular` if it is still waiting for its own.
 */
export function createFold<T>(circular: T): Fold<T> {
  const answers = new Map<unknown, T>();
  const waiting: { place: unknown; answer: () => T }[] = [];
  let offStack = 0;
  let unwinding: Error | undefined;

  /** After a long chain has emptied the call stack, its places are taken up again from the far end. */
  function answerAll(): void {
    for (let last; (last = waiting.at(-1));) {
      offStack = waiting.length;
      try {
        answers.set(last.place, last.answer());
        waiting.pop();
      } catch (error) {
        if (error === unwinding) continue;
        for (const { place } of waiting.splice(0)) answers.delete(place);
        throw error;
      }
    }
  }

  return (place, answer) => {
    if (!answers.has(place)) {
      answers.set(place, circular);
      waiting.push({ place, answer });
      if (waiting.length === 1) answerAll();
      else if (waiting.length - offStack > STACK_ROOM) throw (unwinding ??= new Error('The fold needs an empty stack'));
      else {
        answers.set(place, answer());
        waiting.pop();
      }
    }
    return answers.get(place) as T;
  };
}
