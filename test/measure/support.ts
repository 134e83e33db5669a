/** Shapes such as `user:<id>`, as `keys --format json` lists them. */
export function shapesOf(...shapes: string[]) {
  return shapes.map((shape) => ({
    shape,
    prefix: '',
    parts: shape.split(/(<\w+>)/).flatMap((part) => (part.startsWith('<') ? { name: part.slice(1, -1) } : part || [])),
    type: null,
    library: null,
  }));
}

export const MEASURED = 'redis-lint-measured.json';

export function measuredFile(shape: object, rest = {}) {
  const shapes = [{ prefix: '', keys: 4000, ...shape }];
  return JSON.stringify({ version: 1, measuredAt: '2026-03-02T09:30:00Z', isComplete: true, shapes, ...rest });
}
