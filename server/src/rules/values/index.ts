import type { Rule } from '../rule';
import { maxValueSize } from './max-value-size';
import { noPrettyJson } from './no-pretty-json';
import { noUnboundedCollection } from './no-unbounded-collection';
import { noUnserializedValue } from './no-unserialized-value';

export const valueRules: Rule[] = [maxValueSize, noPrettyJson, noUnboundedCollection, noUnserializedValue];
