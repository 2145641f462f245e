// The Prometheus clients that are installed: prom-client took a new name in 0.16. This file is CommonJS in both builds,
// because only a `require` can be optional and synchronous, and still be followed by an app's bundler.
const clients = [];
const failures = [];

try {
  clients.push(require('prom-client'));
} catch (error) {
  failures.push(error);
}
try {
  clients.push(require('@prometheus-io/client'));
} catch (error) {
  failures.push(error);
}

module.exports = { clients, failures };
