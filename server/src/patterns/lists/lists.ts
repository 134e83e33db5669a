import { perAnalysis } from '../../model/context';
import { ListTracer } from './list-tracer';

export const listsOf = perAnalysis(({ usage, index }) => new ListTracer(usage, index));
