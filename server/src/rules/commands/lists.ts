import { ListTracer } from '../../flow/list-tracer';
import { perAnalysis } from '../rule';

export const listsOf = perAnalysis(({ usage, index }) => new ListTracer(usage, index));
