// Stops npm's `prepare` step with advice if the build tools are missing. It is plain JavaScript, since tsx is one of them.
// npm leaves them out of a global install from a git address, and of an install with --omit=dev.
try {
  import.meta.resolve('tsx');
} catch {
  console.error(
    'This package must be built, and npm has not installed the tools for that.\n' +
      'Clone the repository, and run this in the clone: npm run install:global',
  );
  process.exit(1);
}
