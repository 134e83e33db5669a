import { setFlagsFromString } from 'node:v8';

/** An edit runs much code once and little of it often, so V8's quick compiler serves better than its optimising one. */
export function tuneForEdits(): void {
  setFlagsFromString('--always-sparkplug --no-opt');
}

/** A pass over thousands of files takes half the time with the optimising compiler. */
export function tuneForManyFiles(): void {
  setFlagsFromString('--opt');
}
