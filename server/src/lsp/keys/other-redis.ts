import { ts } from 'ts-morph';
import type { KeyUse } from '../../keyspace/key-use';
import { declaredDependency, nearestManifest, textField } from '../../workspace/manifest';
import { callsOf, type Renaming } from './renaming';

/** A use that the rename would edit, and that is not shown to be on the same Redis as those in the file that asks. */
export function useOnOtherRedis({ project, recogniser }: Renaming, uses: KeyUse[], asking: string): KeyUse | undefined {
  const owners = uses.map((use) => {
    const call = callsOf(project, use).findLast(ts.isCallExpression);
    const creation = call && recogniser.commandAt(call)?.client.creation;
    const made = (creation?.original ?? creation)?.node;
    // A client that is handed in is that of the caller's package.
    const file = made?.getSourceFile().fileName ?? use.file;
    return { use, made, file, manifest: nearestManifest(project, file) };
  });
  type Owner = (typeof owners)[number];
  const imports = ({ file }: Owner, { manifest }: Owner): boolean => {
    const name = manifest && textField(project.json(manifest), 'name');
    return name !== undefined && declaredDependency(project, file, name) !== undefined;
  };
  const areSame = (a: Owner, b: Owner): boolean => {
    if (a.made && a.made === b.made) return true;
    const [one, other] = [a.use.space, b.use.space];
    if (a.manifest !== b.manifest) return one !== undefined && one === other && (imports(a, b) || imports(b, a));
    return one === other || ((!a.made || !b.made) && (one === undefined || other === undefined));
  };
  const own = owners.find(({ use }) => use.file === asking);
  for (const one of own ? [own, ...owners] : owners) {
    const other = owners.find((each) => !areSame(one, each));
    if (other) return other.use;
  }
  return undefined;
}
