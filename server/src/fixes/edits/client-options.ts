import { ts } from 'ts-morph';
import type { OptionPath } from '../../clients/connection';
import type { Creation } from '../../model/clients';
import { propertyOf, type Value } from '../../resolve/value';
import { declaredName, unwrap } from '../../syntax/nodes';
import { replace, surround, type TextEdit } from './edit';
import { appendArguments, appendProperties } from './lists';

/** Sets an option where a client is made. A constant that holds the options is copied, since others may share it. */
export function setClientOption(creation: Creation, path: OptionPath, code: string): TextEdit[] | undefined {
  const { node, optionsArgument, options, connection } = creation;
  // On Cloudflare, the first argument of `fromEnv` is the environment.
  if (node.expression.getText().endsWith('fromEnv') && node.getSourceFile().text.includes('/cloudflare'))
    return undefined;
  if (optionsArgument) return setProperty(optionsArgument, options, path, code);
  const last = node.arguments?.at(-1);
  const takesAddress = connection.address !== 'options only' && connection.opens !== 'never';
  if (last && (!takesAddress || /^(?:undefined|null)$/.test(last.getText()))) return undefined;
  return appendArguments(node, [`{ ${propertyCode(path, code)} }`]);
}

function setProperty(
  written: ts.Expression,
  value: Value | undefined,
  path: OptionPath,
  code: string,
): TextEdit[] | undefined {
  const [name = '', ...rest] = path;
  if (value?.kind !== 'object') return undefined;
  const object = unwrap(written);
  const existing = value.properties.get(name)?.declaration;
  if (existing?.parent === object && declaredName(existing) === name) {
    if (!ts.isPropertyAssignment(existing))
      return rest.length > 0 ? undefined : [replace(existing, `${name}: ${code}`)];
    if (rest.length === 0) return [replace(existing.initializer, code)];
    return setProperty(existing.initializer, propertyOf(value, name), rest, code);
  }
  // A new inner object would replace the one that is spread in.
  if (existing && rest.length > 0) return undefined;
  if (ts.isObjectLiteralExpression(object)) return appendProperties(object, [propertyCode(path, code)]);
  return surround(written, '{ ...', `, ${propertyCode(path, code)} }`);
}

function propertyCode([name, ...rest]: OptionPath, code: string): string {
  return `${name}: ${rest.length > 0 ? `{ ${propertyCode(rest, code)} }` : code}`;
}
