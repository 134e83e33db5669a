import { ts } from 'ts-morph';
import type { TextEdit } from '../../fixes/edits/edit';
import { manualFix } from '../../fixes/fix';
import { stringify, stringifyEach, stringifyFields, stringifyInstead } from '../../fixes/stringify';
import { convertedToText } from '../../flow/conversions';
import { guardsOf } from '../../flow/guards';
import { messages, type ObjectEvidence } from '../../messages';
import type { Operation } from '../../model/operation';
import type { SourceContext } from '../../model/context';
import { signOfObject } from '../../patterns/values/likely-objects';
import { type Stored, storedValues } from '../../patterns/values/stored-values';
import { ANY_NAME } from '../../resolve/members';
import { elementStructure, type Structure, structureOf } from '../../resolve/structures';
import { contains, declaredName, unwrap } from '../../syntax/nodes';
import type { Report, Rule } from '../rule';

type Fault = Pick<Report, 'fixes' | 'atMost'> & {
  at: ts.Node;
  name: string;
  evidence: ObjectEvidence;
  isText?: boolean;
};

export const noUnserializedValue: Rule = {
  id: 'no-unserialized-value',
  summary: 'An object that is stored as "[object Object]".',
  severity: 'error',
  fix: 'JSON.stringify',
  seesThrough: true,
  *check(context) {
    const reported = new Set<ts.Node>();
    for (const call of context.operations) {
      for (const stored of storedValues(context, call)) {
        const fault = turnedToText(context, stored) ?? passedWhole(context, call, stored);
        if (!fault || reported.has(fault.at) || !contains(context.file, fault.at) || isNarrowed(stored.node)) continue;
        reported.add(fault.at);
        const throws = !!call.client.dialect.takesOnlyText && !fault.isText;
        const { at, fixes, atMost, name, evidence } = fault;
        yield { at, fixes, atMost, calls: [call], message: messages().values.unserialised({ name, evidence, throws }) };
      }
    }
  },
};

/** `String(user)`, `user.toString()` and `${user}` lose the data before any client sees it. */
function turnedToText(context: SourceContext, { node }: Stored): Fault | undefined {
  const { usage } = context;
  const text = usage.evaluator.definition(node);
  const subject = convertedToText(text);
  if (!subject || structureOf(usage.resolver, subject)?.kind !== 'object') return undefined;
  return {
    at: text,
    name: subject.getText(),
    evidence: 'object',
    isText: true,
    fixes: () => [manualFix(messages().values.useStringify, stringifyInstead(text, subject))],
  };
}

function passedWhole(context: SourceContext, call: Operation, { node: at, holds }: Stored): Fault | undefined {
  const { dialect } = call.client;
  if (dialect.serializesValues) return undefined;
  const structure = structureOf(context.usage.resolver, at);
  const name = unwrap(at).getText();
  const offer =
    (edits: () => TextEdit[] | undefined): Report['fixes'] =>
    () => [manualFix(messages().values.wrapInStringify, edits())];

  if (holds === 'fields') {
    // The properties of a literal are judged one by one, which leaves what is spread into it.
    const literal = context.usage.evaluator.definition(at);
    const isOpenedUp = ts.isObjectLiteralExpression(literal) && contains(context.file, literal);
    const written = isOpenedUp ? literal.properties.map(declaredName) : [];
    const nested =
      structure?.kind === 'object'
        ? [...structure.fields].filter(([key, field]) => !written.includes(key) && isObject(field.structure()))
        : [];
    const [[first] = []] = nested;
    if (first === undefined) return undefined;
    const isPlain = nested.every(([, field]) => !field.isOptional && field.structure()?.kind !== 'collection');
    const names = nested.map(([field]) => field);
    const subject =
      first === ANY_NAME ? ({ name, evidence: 'values' } as const) : ({ name: first, evidence: 'field' } as const);
    return { at, ...subject, fixes: offer(() => (isPlain ? stringifyFields(at, names) : undefined)) };
  }
  if (holds === 'list' && structure?.kind === 'list') {
    if (elementStructure(structure)?.kind !== 'object') return undefined;
    return { at, name, evidence: 'elements', fixes: offer(() => stringifyEach(at)) };
  }
  // Spreading a Set gives its members.
  if (ts.isSpreadElement(at.parent)) return undefined;
  if (isObject(structure)) {
    // JSON.stringify gives "{}" for a Map or a Set.
    const fixes = structure?.kind === 'collection' ? undefined : offer(() => stringify(at));
    return { at, name, evidence: 'object', fixes };
  }
  const sign = holds === 'value' ? signOfObject(context, at) : undefined;
  if (!sign) return undefined;
  return { at, name, evidence: sign, atMost: 'warning', fixes: offer(() => stringify(at)) };
}

function isObject(structure: Structure | undefined): boolean {
  return structure?.kind === 'list' ? elementStructure(structure)?.kind === 'object' : structure !== undefined;
}

/** After a test of its type, a value may be a string or a Buffer whatever its declaration says. */
function isNarrowed(node: ts.Expression): boolean {
  const name = unwrap(node).getText();
  return guardsOf(node).some(({ condition }) => {
    const text = condition.getText();
    return text.includes(name) && /\b(?:typeof|instanceof|isBuffer|isString)\b/.test(text);
  });
}
