import path from 'node:path';
import { ts } from 'ts-morph';
import type { FrameworkSetting } from '../clients/libraries';
import { accessedName, declaredName, isAccess, isAssignment } from '../syntax/nodes';
import { nearestManifest } from '../workspace/manifest';
import { joinPath } from '../workspace/paths';
import type { Project } from '../workspace/project';

/** Whether one of a framework's configuration files, in the package of `file`, has `name` inside `section`. */
export function hasSetting(project: Project, file: string, { files, section, name }: FrameworkSetting): boolean {
  const isIt = (node: ts.Node): boolean => nameOf(node) === name && sectionOf(node) === section;
  return isConfigured(project, file, files, `${section}.${name}`, isIt);
}

/** Whether they give one of the clients under `redis` the setting `cluster: true`. */
export function configuresCluster(project: Project, file: string, files: string[], client = 'client'): boolean {
  const isIt = (node: ts.Node): boolean =>
    ts.isPropertyAssignment(node) &&
    nameOf(node) === 'cluster' &&
    node.initializer.kind === ts.SyntaxKind.TrueKeyword &&
    sectionOf(node) === client &&
    ts.findAncestor(node, (each) => nameOf(each) === 'redis') !== undefined;
  return isConfigured(project, file, files, `redis.${client}.cluster`, isIt);
}

function isConfigured(
  project: Project,
  file: string,
  files: string[],
  setting: string,
  isIt: (node: ts.Node) => boolean,
): boolean {
  const folder = path.dirname(nearestManifest(project, file) ?? file);
  const holdsIt = (node: ts.Node): boolean => isIt(node) || (ts.forEachChild(node, holdsIt) ?? false);
  return project.memo.ask(`setting ${folder} ${setting}`, () =>
    files
      .map((each) => joinPath(folder, each))
      .some((each) => {
        const tree = project.kind(each) === 'file' ? project.tree(each) : undefined;
        return tree !== undefined && holdsIt(tree);
      }),
  );
}

/** The name that a property, a variable or an assignment gives to its value. */
function nameOf(node: ts.Node): string | undefined {
  if (isAssignment(node)) return isAccess(node.left) ? accessedName(node.left) : undefined;
  return ts.isObjectLiteralElement(node) || ts.isVariableDeclaration(node) ? declaredName(node) : undefined;
}

function sectionOf(node: ts.Node): string | undefined {
  if (isAssignment(node) && isAccess(node.left))
    return isAccess(node.left.expression) ? accessedName(node.left.expression) : undefined;
  const owner = ts.findAncestor(node.parent, (each) => nameOf(each) !== undefined);
  return owner && nameOf(owner);
}
