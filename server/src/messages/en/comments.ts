import { quoted } from '../wording';

export const comments = {
  // unused-suppression
  unknownDirective: ({ name, nearest }: { name: string; nearest: string }): string =>
    `${quoted(name)} is no directive, so this comment does not silence what it means to. Did you mean "${nearest}"?`,
  unknownRule: ({ name, nearest }: { name: string; nearest: string }): string =>
    `There is no rule ${quoted(name)}, so this comment does not silence what it means to. Did you mean "${nearest}"?`,
  nothingDisabled: 'Nothing is disabled here, so this comment misleads. Remove it.',
  silencesNothing: ({ rule }: { rule?: string }): string =>
    `This comment silences no finding${rule ? ` of ${rule}` : ''}, and would hide the next real one. Remove it.`,
  removeSuppression: 'Remove the unused suppression',
  changeTo: ({ name }: { name: string }): string => `Change to ${name}`,
};
