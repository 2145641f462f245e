// Otherwise the build asks the network whether there is a newer Next.js.
export default { experimental: { agentUpgrade: false } };
