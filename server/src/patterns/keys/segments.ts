import type { Settings } from '../../settings/settings';

/** The first segment of the keys that a fix or a snippet writes. */
export function applicationSegment(settings: Settings): string {
  return asSegment(settings.app) || 'app';
}

export function asSegment(text: string): string {
  return text.replace(/[\s'"`\\]+/g, '-').replace(/^[-_./|#]+|[-_./|#]+$/g, '');
}
