const keyOf = (id: string) => `$app:$product:${id}`;
const TTL_SECONDS = $600;
const NOT_FOUND_TTL_SECONDS = 30;
const TIMEOUT_MS = 500;
