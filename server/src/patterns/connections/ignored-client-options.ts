import type { ts } from 'ts-morph';
import type { ForeignOption } from '../../clients/connection';
import { clientOption, type Creation } from '../../model/clients';
import { contains } from '../../syntax/nodes';

export interface IgnoredClientOption extends ForeignOption {
  name: string;
  declaration: ts.ObjectLiteralElementLike;
}

/** In a settings object that the whole application shares, these may be meant for something else. */
const GENERAL_NAMES = /^(?:prefix|keyPrefix|path|family)$/;
/** A URL says the same, so nothing is lost beside one. */
const ADDRESS_PARTS = /^(?:host|port|url)$/;

export function ignoredClientOptions(creation: Creation): IgnoredClientOption[] {
  const { options, connection, node } = creation;
  if (options?.kind !== 'object') return [];
  return Object.entries(connection.foreignOptions).flatMap(([name, foreign]) => {
    const property = options.properties.get(name);
    if (!property || property.value().kind === 'undefined') return [];
    if (foreign.own && clientOption(creation, ...foreign.own)) return [];
    const isInline = contains(node, property.declaration);
    if (!isInline && (options.open || GENERAL_NAMES.test(name))) return [];
    const isCovered = ADDRESS_PARTS.test(name) || (!isInline && /^(?:db|tls)$/.test(name));
    return isCovered && mayHaveAddress(creation) ? [] : [{ ...foreign, name, declaration: property.declaration }];
  });
}

function mayHaveAddress(creation: Creation): boolean {
  const has = (name: string): boolean => clientOption(creation, name) !== undefined;
  if (creation.connection.address === 'options only')
    return has('url') || clientOption(creation, 'socket')?.kind === 'unknown';
  const isOpen = creation.options?.kind === 'object' && creation.options.open;
  return isOpen || (creation.node.arguments?.length ?? 0) > 1 || ['host', 'path', 'sentinels'].some(has);
}
