// The build bundles the function into this module, since it is all that we use of its package.
export { unzipSync } from 'fflate';
