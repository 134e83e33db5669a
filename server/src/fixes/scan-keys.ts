import type { Operation } from '../model/operation';
import { useHelper } from './edits/declarations';
import type { TextEdit } from './edits/edit';

/** The client's own helper that gives what KEYS gives, by way of SCAN. */
export function useScanKeys({ node, client }: Operation): { name: string; edits: TextEdit[] } | undefined {
  const { dialect, topology } = client;
  const wanted = topology === 'cluster' || topology === 'either' ? 'scanClusterKeys' : 'scanKeys';
  if (dialect.scanKeysHelper(wanted, topology) === undefined) return undefined;
  return useHelper(node, wanted, (name) => dialect.scanKeysHelper(name, topology) ?? '');
}
