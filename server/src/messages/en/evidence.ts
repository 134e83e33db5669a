import { quoted } from '../wording';
import { duration } from './duration';

/** Why a finding matters less than others of its kind. */
export const evidence = {
  after: ({ message, evidence }: { message: string; evidence: string }): string => `${message} ${evidence}`,
  script: 'It matters less here, since the path shows a script that is run by hand.',
  migration: ({ name }: { name: string }): string =>
    `It matters less here, since ${quoted(name)} is named as one-off work.`,
  marker: 'It may be meant to stay, since NX writes it only once.',
  permanentName: ({ word }: { word: string }): string => `It may be meant to stay, since its name has ${quoted(word)}.`,
  bookmark: 'It may be meant to stay, since it is one key that records how far a job has come.',
  rebuilt: 'It may be meant to stay, since it is one key that is deleted and written afresh each time.',
  indexed: 'It may be meant to stay, since it is written with a record or an index that has no TTL either.',
  created: 'It may be meant to stay, since it remembers something that a miss creates.',
  builtUp: 'It may be meant to stay, since other code counts on this key or makes it permanent.',
  sameTick: 'The gap is small, since both commands leave without a wait between them.',
  setAgain: 'It seldom lasts, since the next count sets the TTL again.',
  longLock: ({ seconds }: { seconds: number }): string => `It is unlikely, since the lock lasts ${duration(seconds)}.`,
  farCaller: 'This call names no key, so the TTL may be left out on purpose.',
  savesLoads: 'It may cost only a second load, since the lock is taken on a cache miss.',
  inTurn: 'It takes a second process, since only the top level of this file runs this code.',
  closedAgain: 'It matters only if its one caller runs often, since the client is closed again.',
  sameCause: 'The same cause shows here',
  noIncrement: 'The count may be meant as a rough one, since a cache library has no such command.',
  oauthState: 'Using a sign-in state twice seldom does harm.',
};
