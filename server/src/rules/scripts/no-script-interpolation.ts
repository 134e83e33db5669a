import { ts } from 'ts-morph';
import { variablesIn } from '../../flow/sources';
import { messages } from '../../messages';
import { scriptUses } from '../../patterns/scripts';
import { fixedValue } from '../../resolve/definitions';
import { calleeName, declaredName, enclosingFunction, findAll, unwrap } from '../../syntax/nodes';
import { assignmentTo, isReassigned, referencesTo } from '../../syntax/references';
import { rootOf } from '../../syntax/variables';
import type { Rule } from '../rule';

const CHANGES = /^(?:Date\.now|Math\.random|performance\.now|(?:crypto\.)?random(?:UUID|Bytes)|uuid(?:v4)?|nanoid)$/;

export const noScriptInterpolation: Rule = {
  id: 'no-script-interpolation',
  summary: "A run-time value in a Lua script's text.",
  severity: 'warning',
  seesThrough: true,
  *check(context) {
    const reported = new Set<ts.Node>();
    for (const { text, node, call, givesText } of scriptUses(context)) {
      // What does not parse as a value is a piece of Lua, such as shared helpers.
      const hole = givesText && !text.lua.error ? text.holes.find((each) => varies(each)) : undefined;
      if (!hole || reported.has(hole)) continue;
      reported.add(hole);
      yield {
        at: hole.getSourceFile() === context.file ? hole : node,
        calls: call && [call],
        message: messages().scripts.interpolated,
        // A script is mostly defined or loaded once, with settings.
        atMost: call && call.command !== 'SCRIPT' ? undefined : 'info',
      };
    }
  },
};

/** Whether it may be another value at each call. A setting, a field or a choice between constants is not. */
function varies(written: ts.Expression, seen = new Set<ts.Node>()): boolean {
  const node = unwrap(written);
  const fn = enclosingFunction(node);
  if (!fn || ts.isConstructorDeclaration(fn) || seen.has(node)) return false;
  seen.add(node);
  if (ts.isConditionalExpression(node)) return [node.whenTrue, node.whenFalse].some((each) => varies(each, seen));
  const calls = findAll(node, ts.isCallExpression);
  if (ts.isAwaitExpression(node) || calls.some((call) => CHANGES.test(calleeName(call)))) return true;
  return variablesIn(node).some((variable) => {
    if (!enclosingFunction(variable)) return false;
    if (ts.isParameter(variable)) return !hasFewValues(variable.type);
    const source = rootOf(variable);
    const value = fixedValue(source);
    return value
      ? varies(value, seen)
      : ts.isParameter(source) || (ts.isVariableDeclaration(source) && !isChoice(source));
  });

  function isChoice(variable: ts.VariableDeclaration): boolean {
    const given = referencesTo(variable).flatMap((use) => assignmentTo(use)?.right ?? []);
    return isReassigned(variable) && ![...given, variable.initializer ?? []].flat().some((each) => varies(each, seen));
  }
}

function hasFewValues(type: ts.TypeNode | undefined): boolean {
  if (!type) return false;
  if (ts.isUnionTypeNode(type)) return type.types.every((each) => hasFewValues(each));
  const name = ts.isTypeReferenceNode(type) ? type.typeName.getText() : undefined;
  const named = name ? type.getSourceFile().statements.find((each) => declaredName(each) === name) : undefined;
  if (!named) return ts.isLiteralTypeNode(type) || type.kind === ts.SyntaxKind.BooleanKeyword;
  if (!ts.isTypeAliasDeclaration(named)) return ts.isEnumDeclaration(named);
  return ts.isUnionTypeNode(named.type) && named.type.types.every(ts.isLiteralTypeNode);
}
