export default () => globalThis.stopSharedServers();
