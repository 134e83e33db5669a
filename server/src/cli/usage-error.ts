/** Something that the user must put right. It is printed without a stack, and the exit status is 2. */
export class UsageError extends Error {}
