import { ts } from 'ts-morph';
import { insertAt, replace, type TextEdit } from '../../fixes/edits/edit';
import { isWrittenIn } from '../../fixes/edits/options';
import { styleOf } from '../../fixes/edits/style';
import { manualFix } from '../../fixes/fix';
import { isRepeatable } from '../../flow/certainty';
import { sourcesOf } from '../../flow/sources';
import { messages } from '../../messages';
import type { Operation } from '../../model/operation';
import type { SourceContext } from '../../model/context';
import { clientExpression, sameExpression } from '../../model/sameness';
import { searchBehind } from '../../patterns/scans/key-searches';
import { type Amount, returnedKeys, scannedKeys } from '../../patterns/scans/scanned-keys';
import { fixedValue } from '../../resolve/definitions';
import { partsOf, type StringPart } from '../../resolve/value';
import { unwrap } from '../../syntax/nodes';
import { declarationOf, lookUp } from '../../syntax/scopes';
import type { Rule } from '../rule';

const GIVES_KEYS = new Set(['KEYS', 'SCAN', 'RANDOMKEY']);

interface ScannedKey {
  node: ts.Expression;
  amount: Amount;
  scan: Operation;
}

export const noDoubleKeyPrefix: Rule = {
  id: 'no-double-key-prefix',
  summary: 'Scanned keys passed back to a client that adds its key prefix to them again.',
  severity: 'warning',
  fix: 'strip the prefix',
  *check(context) {
    const prefixed = context.operations.filter(addsPrefix);
    const scanned = scannedKeysIn(context, prefixed);
    for (const call of prefixed) {
      const keys = call.keys
        .flatMap(({ node }) => scanned.get(node) ?? [])
        .filter(({ scan }) => startsWith(scan.client.keyPrefix, call.client.keyPrefix));
      if (!keys[0]) continue;
      yield {
        calls: [call],
        message: messages().replies.doublePrefix({ scan: keys[0].scan.command, command: call.command }),
        fixes() {
          const stripped = keys.map((key) => stripPrefix(call, key));
          const edits = stripped.every((each) => each !== undefined) ? stripped.flat() : undefined;
          return [manualFix(messages().replies.stripPrefix, edits)];
        },
      };
    }
  },
};

function scannedKeysIn({ operations, index, usage }: SourceContext, prefixed: Operation[]): Map<ts.Node, ScannedKey> {
  const scanned = new Map<ts.Node, ScannedKey>();
  const add = (scan: Operation, keys: Map<ts.Expression, Amount>): void => {
    for (const [node, amount] of keys) scanned.set(node, { node, amount, scan });
  };
  for (const scan of operations) {
    if (GIVES_KEYS.has(scan.command) && scan.client.keyPrefix.length > 0) add(scan, scannedKeys(scan));
  }
  const sources = sourcesOf(prefixed.flatMap((call) => call.keys.map(({ node }) => node)));
  for (const call of [...sources].filter(ts.isCallExpression)) {
    const scan = index.at(call) ? undefined : searchBehind(usage, call);
    if (scan) add(scan, returnedKeys(call));
  }
  return scanned;
}

/** A cluster's nodes, and some clients' raw commands, take keys as they are. */
function addsPrefix({ client, form }: Operation): boolean {
  return client.keyPrefix.length > 0 && !client.isBorrowed && (form !== 'raw' || !client.dialect.sendsRawAsIs);
}

function startsWith(parts: StringPart[], prefix: StringPart[]): boolean {
  return prefix.every((wanted, index) => {
    const part = parts[index];
    if (typeof wanted !== 'string') return typeof part === 'object' && sameExpression(part, wanted);
    return typeof part === 'string' && (index === prefix.length - 1 ? part.startsWith(wanted) : part === wanted);
  });
}

function stripPrefix(call: Operation, { node, amount, scan }: ScannedKey): TextEdit[] | undefined {
  const prefix = prefixCode(call);
  if (!prefix || scan.form === 'variant' || !isWrittenIn(call, node)) return undefined;
  const pattern = scan.command === 'KEYS' ? scan.args[0] : scan.options.get('MATCH')?.argument;
  const parts = pattern ? partsOf(pattern.value) : [];
  const isAlwaysPrefixed = startsWith(parts, call.client.keyPrefix);
  // A pattern that starts otherwise finds none of this client's keys, and stripping would not mend that.
  if (!isAlwaysPrefixed && typeof parts[0] === 'string' && !parts[0].startsWith('*')) return undefined;
  const stripped = (key: string): string =>
    isAlwaysPrefixed
      ? `${key}.slice(${prefix}.length)`
      : `${key}.startsWith(${prefix}) ? ${key}.slice(${prefix}.length) : ${key}`;
  if (amount === 'key') return ts.isIdentifier(node) ? [replace(node, stripped(node.text))] : undefined;

  const name = /\bkey\b/.test(prefix) ? 'scanned' : 'key';
  const callback = `(${name}${styleOf(node.getSourceFile()).hasTypes ? ': string' : ''}) => ${stripped(name)}`;
  // What is spread may be a set.
  return ts.isIdentifier(node) && !ts.isSpreadElement(node.parent)
    ? [insertAt(node.end, `.map(${callback})`)]
    : [insertAt(node.getStart(), 'Array.from('), insertAt(node.end, `, ${callback})`)];
}

/** The constant that the client was given, where it is in reach. Otherwise the prefix's text, or the client's option. */
function prefixCode(call: Operation): string | undefined {
  const { keyPrefix, creation, dialect, topology, isRestricted } = call.client;
  const { quote } = styleOf(call.node.getSourceFile());
  if (keyPrefix.every((part) => typeof part === 'string')) {
    const option = creation?.options?.kind === 'object' ? creation.options.properties.get('keyPrefix') : undefined;
    const written = option && fixedValue(option.declaration);
    const isInReach =
      written && ts.isIdentifier(written) && lookUp(written.text, call.node)[0] === declarationOf(written);
    return isInReach ? written.text : quote(keyPrefix.join(''));
  }
  const client = unwrap(clientExpression(call));
  const hasOptions = dialect.showsKeyPrefix && topology === 'single' && !isRestricted && !ts.isOptionalChain(call.node);
  return hasOptions && isRepeatable(client) ? `(${client.getText()}.options.keyPrefix ?? ${quote('')})` : undefined;
}
