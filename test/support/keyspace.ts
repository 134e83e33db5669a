import { indexesOf } from '../../server/src/indexing/indexes';
import { SAMPLES, sampleProject } from './lint';

export function keyspaceOf(files: Record<string, string>) {
  const project = sampleProject();
  for (const [name, text] of Object.entries({ 'package.json': '{ "name": "shop" }', ...files }))
    project.setBuffer(`${SAMPLES}/${name}`, text);
  return indexesOf(project).of(`${SAMPLES}/index.ts`).workspace.keyspace;
}
