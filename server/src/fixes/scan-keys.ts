import { mayBeSharded } from '../clients/dialect';
import type { Operation } from '../model/operation';
import { type Helper, useHelper } from './edits/declarations';

/** The client's own helper that gives what KEYS gives, by way of SCAN. */
export function useScanKeys({ node, client }: Operation): Helper | undefined {
  const { dialect, topology } = client;
  const wanted = mayBeSharded(topology) ? 'scanClusterKeys' : 'scanKeys';
  if (dialect.scanKeysHelper(wanted, topology) === undefined) return undefined;
  return useHelper(node, wanted, (name) => dialect.scanKeysHelper(name, topology) ?? '');
}
