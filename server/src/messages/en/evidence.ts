import { quoted } from '../wording';
import { duration } from './duration';

/** Why a finding matters less than others of its kind. */
export const evidence = {
  after: ({ message, evidence }: { message: string; evidence: string }): string => `${message} ${evidence}`,
  script: 'It matters less here, since the path shows a script that is run by hand.',
  testSupport: 'It matters less here, since the file imports a test runner.',
  migration: ({ name }: { name: string }): string =>
    `It matters less here, since ${quoted(name)} is named as one-off work.`,
  onlyCopy:
    'It may be meant to stay, since nothing shows that the data is temporary, and Redis may hold its only copy.',
  unusedMethod: 'It matters less here, since nothing calls this method of the wrapper.',
  environment: 'It matters less here, since it stands behind a test of the environment.',
  optionalCluster: 'It matters only when the client is set up for a cluster.',
  sameTick: 'The gap is small, since both commands leave without a wait between them.',
  setAgain: 'It seldom lasts, since the next count sets the TTL again.',
  longLock: ({ seconds }: { seconds: number }): string => `It is unlikely, since the lock lasts ${duration(seconds)}.`,
  farCaller: 'This call names no key, so the TTL may be left out on purpose.',
  savesLoads: 'It may cost only a second load, since the lock is taken on a cache miss.',
  inTurn: 'It takes a second process, since only the top level of this file runs this code.',
  closedAgain: 'It matters only if its one caller runs often, since the client is closed again.',
  unexpectedError: 'It matters only if that happens often, and nothing here expects it.',
  mayBeMembers: 'The call is right if these are members and options, which nothing here shows.',
  fallbackRead: 'It may be a fallback for older data, since the written key is tried first.',
  sameCause: 'The same cause shows here',
  noIncrement: 'The count may be meant as a rough one, since a cache library has no such command.',
  oauthState: 'Using a sign-in state twice seldom does harm.',
};
