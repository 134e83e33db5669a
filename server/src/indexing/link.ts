import type { Slot } from '../syntax/slots';

/** Stands for any client, batch or cache, where a function is named by its slot. */
export const CLIENT = 'client';

/** What is being followed: a client or a function, or with `member`, an object that has it under that name. */
export interface Sought {
  origin: Slot | typeof CLIENT;
  member?: string;
  /** True when that object is to be followed to the end, and the member never to be sought by its name. */
  isOwnerSought?: boolean;
}

/** A way by which a sought value may come into a file. Plain data. */
export type Link = { sought: Sought } & (
  | { kind: 'export'; file: string; name: string }
  /** In any file that reads a member of this name. Following its `owner` leads to the same uses, through other files. */
  | { kind: 'member'; name: string; owner?: { slot: Slot; name: string | undefined } }
  /** A function, a parameter, a class, an interface or an object literal. */
  | { kind: 'declaration'; slot: Slot }
);

export function keyOf(link: Link): string {
  const { origin, member, isOwnerSought } = link.sought;
  const place =
    link.kind === 'declaration' ? link.slot : link.kind === 'export' ? `${link.file} ${link.name}` : link.name;
  return [link.kind, place, origin, member, isOwnerSought].join('\0');
}
