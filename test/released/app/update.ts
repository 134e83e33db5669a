import { cache } from '@acme/infra';

export const update = (id: string) => cache.set(`shop:cart:${id}`, 'b');
export const configure = () => cache.set('shop:config:theme', 'dark');
