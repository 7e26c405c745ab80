// The build bundles the class into this module, since its package takes 2.6 MB.
export { LRUCache } from 'lru-cache';
