export { AddressSet, parseRange } from './address-set';
export { type Address, parseAddress, parsePeer } from './address';
export { compileKey, digest, type KeySettings } from './key';
export { type AddressInHeaders, contextOf, type Point, type Reader, RequestContext } from './request-context';
export { textOf } from './text';
