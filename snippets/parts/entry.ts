// The envelope tells a cached "not found", 0 or '' from a miss.
type Entry = { value: T | null };
