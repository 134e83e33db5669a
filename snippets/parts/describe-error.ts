function describeError(error: unknown): string {
  // #include reason
}
