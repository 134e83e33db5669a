import { remember } from './cache';

export function cachePlan(partnerId: string, plan: string): Promise<void> {
  return remember(`partner_plan:${partnerId}`, plan, 15);
}

// The wrapper takes a TTL, and this caller gives none.
export function cacheLogo(partnerId: string, url: string): Promise<void> {
  return remember(`logo:${partnerId}`, url);
}
