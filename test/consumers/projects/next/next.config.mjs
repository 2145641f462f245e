export default {
  basePath: '/shop',
  skipProxyUrlNormalize: true,
  // Without `agentUpgrade: false` the build asks the network whether there is a newer Next.js.
  experimental: { agentUpgrade: false, authInterrupts: true },
};
