import { ts } from 'ts-morph';
import { libraryOf } from '../../clients/libraries';
import { type Argument, madeArgument, readArgument } from '../../commands/arguments';
import { convertedValue } from '../../flow/conversions';
import type { Evaluator } from '../../resolve/evaluator';
import { may } from '../../resolve/resolved';
import { joinParts, mayHaveProperty, numberOf, partsOf, textOf } from '../../resolve/value';
import {
  calledName,
  type FunctionNode,
  type Invocation,
  isFunction,
  isInvocation,
  methodCall,
  nodesOf,
  perNode,
  positionOf,
  returnedExpressions,
  unwrap,
} from '../../syntax/nodes';
import { variableOf } from '../../syntax/variables';
import { packageOf } from '../../workspace/services';
import { packageName } from '../../workspace/versions';
import type { Links } from '../links';
import { evalInputs, inOneRow, NO_INPUTS, type ScriptInputs, splitRow } from './inputs';

export const MAY_DEFINE = /defineCommand|(?:define|create)Script|\bScript\(|\bscripts\s*[:,}]/;

const mayDefine = perNode((file: ts.SourceFile) => MAY_DEFINE.test(file.text));

/** A script that is given to a client in one place, and run from others. */
export interface ScriptDefinition {
  node: ts.Node;
  /** The method that the client gains. */
  name?: string;
  source: Argument;
  keyCount: number | undefined;
  inputs(args: Argument[]): ScriptInputs;
}

/** Finds the scripts that files define. */
export class ScriptDefinitions {
  private readonly byFile = new Map<ts.SourceFile, ScriptDefinition[]>();

  constructor(
    private readonly evaluator: Evaluator,
    private readonly links: Links,
    private readonly isClient: (call: ts.CallExpression, receiver: ts.Expression) => boolean,
  ) {}

  in(file: ts.SourceFile): ScriptDefinition[] {
    let found = this.byFile.get(file);
    if (!found) {
      const calls = mayDefine(file) ? nodesOf(file).calls : [];
      found = calls.flatMap((call) => this.madeBy(call) ?? this.amongOptions(call));
      this.byFile.set(file, found);
    }
    return found;
  }

  /** The scripts that a call may run, if `client` proves to be one. */
  calledBy(node: ts.CallExpression): { defined: ScriptDefinition[]; client: ts.Expression } | undefined {
    const call = methodCall(node);
    if (!call) return undefined;
    const { name, receiver } = call;
    const [first] = node.arguments;
    if (first && name === 'invokeScript') return { defined: [this.behind(first) ?? []].flat(), client: receiver };
    const held = first && /^(?:eval|evalsha|exec)(?:Ro)?$/.test(name) ? this.behind(receiver) : undefined;
    const maker = held && methodCall(held.node);
    if (maker) return { defined: [held], client: maker.receiver };
    const method =
      first && name === 'runCommand' ? textOf(this.evaluator.evaluate(first)) : name.replace(/Buffer$/, '');
    const defined = method ? this.named(method, node.getSourceFile()) : [];
    return defined.length > 0 ? { defined, client: receiver } : undefined;
  }

  private named(name: string, caller: ts.SourceFile): ScriptDefinition[] {
    const { project } = this.evaluator.resolver;
    const within = (file: ts.SourceFile | undefined): ScriptDefinition[] =>
      file ? this.in(file).filter((each) => each.name === name) : [];
    const own = within(caller);
    if (own.length > 0) return own;
    // Another service may give the name to another script.
    const files = this.links.scripts().get(name) ?? [];
    const near = files.filter((file) => packageOf(project, file) === packageOf(project, caller.fileName));
    return (near.length > 0 ? near : files).flatMap((file) => within(project.tree(file)));
  }

  /** The script that an expression holds, as `createScript` and `new Script` give it. */
  private behind(node: ts.Expression): ScriptDefinition | undefined {
    const made = this.evaluator.definition(node);
    return isInvocation(made) ? this.madeBy(made) : undefined;
  }

  private madeBy(node: Invocation): ScriptDefinition | undefined {
    const name = calledName(node);
    if (!/^(?:defineCommand|(?:define|create)?Script)$/.test(name)) return undefined;
    const [first, second] = (node.arguments ?? []).map((each) => readArgument(this.evaluator, each));
    const receiver = methodCall(node)?.receiver;
    if (!first) return undefined;
    if (name === 'defineScript') return this.isFromClientPackage(node) ? fromScriptObject(node, first) : undefined;
    const unnamed = (form: 'args' | 'lists', skipped: number): ScriptDefinition => ({
      node,
      source: first,
      keyCount: undefined,
      inputs: (args) => evalInputs(form, args.slice(skipped)),
    });
    if (name === 'Script') return this.isFromClientPackage(node) ? unnamed('args', 1) : undefined;
    if (!receiver || !ts.isCallExpression(node) || !this.isClient(node, receiver)) return undefined;
    return name === 'createScript' ? unnamed('lists', 0) : fromLuaObject(node, textOf(first.value), second);
  }

  private amongOptions(node: Invocation): ScriptDefinition[] {
    const last = node.arguments?.at(-1);
    const mayMakeClient = ts.isNewExpression(node) || calledName(node).startsWith('create');
    if (!last || !mayMakeClient || !this.isFromClientPackage(node)) return [];
    const scripts = readArgument(this.evaluator, last).property('scripts');
    return (scripts?.value.kind === 'object' ? [...scripts.value.properties.keys()] : []).flatMap((name) => {
      const script = scripts?.property(name);
      const definition = script && (this.behind(script.node) ?? fromLuaObject(script.node, name, script));
      return definition ? [{ ...definition, name }] : [];
    });
  }

  private isFromClientPackage({ expression }: Invocation): boolean {
    const { resolver } = this.evaluator;
    return may(
      resolver.valueOf(expression),
      (each) =>
        each.kind === 'external' &&
        libraryOf(packageName(resolver.project, each.importer, each.specifier)) !== undefined,
    );
  }
}

/** `{ lua, numberOfKeys }`. With no number, each call gives its own first. */
function fromLuaObject(
  node: ts.Node,
  name: string | undefined,
  object: Argument | undefined,
): ScriptDefinition | undefined {
  const source = object?.property('lua');
  const keyCount = numberOf(object?.property('numberOfKeys')?.value);
  const isFixed = mayHaveProperty(object?.value, 'numberOfKeys');
  const inputs = (args: Argument[]): ScriptInputs => (isFixed ? inOneRow(keyCount, args) : evalInputs(undefined, args));
  return source && { node, name, source, keyCount, inputs };
}

/** `{ SCRIPT, NUMBER_OF_KEYS }`, with a function that lays out the call's arguments. */
function fromScriptObject(node: ts.Node, object: Argument): ScriptDefinition | undefined {
  const source = object.property('SCRIPT');
  const keyCount = numberOf(object.property('NUMBER_OF_KEYS')?.value);
  const functionAt = (name: string): FunctionNode | undefined => {
    const declaration = object.value.kind === 'object' ? object.value.properties.get(name)?.declaration : undefined;
    const fn = declaration && ts.isPropertyAssignment(declaration) ? unwrap(declaration.initializer) : declaration;
    return fn && isFunction(fn) ? fn : undefined;
  };
  const [parse, transform] = [functionAt('parseCommand'), functionAt('transformArguments')];
  const row = parse ? pushedBy(parse) : transform ? returnedBy(transform) : [];
  const inputs = (args: Argument[]): ScriptInputs => {
    if (args.some(({ isSpread }) => isSpread)) return NO_INPUTS;
    const end = row.findIndex((each) => !each || ts.isSpreadElement(each));
    const givenFor = (written: ts.Expression | undefined): Argument | undefined =>
      args[parameterIn(written) - (parse ? 1 : 0)];
    const passed = row
      .slice(0, end === -1 ? undefined : end)
      .map((each) => givenFor(each) ?? (each && builtFrom(object.evaluator, each, givenFor)));
    return splitRow(keyCount, passed);
  };
  return source && { node, source, keyCount, inputs };
}

/** A constant, or a text that is built from parameters, with the call's arguments put in. */
function builtFrom(
  evaluator: Evaluator,
  written: ts.Expression,
  givenFor: (part: ts.Expression) => Argument | undefined,
): Argument | undefined {
  const value = evaluator.evaluate(written);
  if (value.kind !== 'string') return value.kind === 'number' ? madeArgument(evaluator, value) : undefined;
  const parts = value.parts.flatMap((part) => {
    const given = typeof part === 'string' ? undefined : givenFor(part);
    return given ? partsOf(given.value) : [part];
  });
  return madeArgument(evaluator, joinParts(written, parts));
}

/** Undefined stands for any number of items. */
function pushedBy({ body }: FunctionNode): (ts.Expression | undefined)[] {
  return (body && ts.isBlock(body) ? body.statements : []).flatMap((statement) => {
    const call = ts.isExpressionStatement(statement) ? statement.expression : undefined;
    if (!call || !ts.isCallExpression(call)) return [undefined];
    if (/^push(?:Key)?$/.test(calledName(call))) return [...call.arguments];
    const [list] = /^push(?:Keys|Variadic)$/.test(calledName(call)) ? call.arguments : [];
    return list && ts.isArrayLiteralExpression(list) ? [...list.elements] : [undefined];
  });
}

function returnedBy(fn: FunctionNode): (ts.Expression | undefined)[] {
  const [list, ...others] = returnedExpressions(fn).map(unwrap);
  return list && others.length === 0 && ts.isArrayLiteralExpression(list) ? [...list.elements] : [];
}

/** The position of the parameter that an expression passes on, perhaps as text. */
function parameterIn(written: ts.Expression | undefined): number {
  const node = written && unwrap(convertedValue(unwrap(written)) ?? written);
  const declaration = variableOf(node, ts.isParameter);
  return declaration ? positionOf(declaration) : NaN;
}
