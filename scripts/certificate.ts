import { execFileSync } from 'node:child_process';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { declareProgram } from './programs';

const opensslPath = declareProgram('openssl');

/** A self-signed certificate that names `localhost` and no address, as a hosted service's names only its host. */
export class Certificate {
  private readonly directory = mkdtempSync(join(tmpdir(), 'certificate-'));
  readonly path = join(this.directory, 'certificate.pem');
  readonly keyPath = join(this.directory, 'key.pem');

  constructor() {
    const request =
      'req -x509 -nodes -newkey rsa:2048 -days 2 -subj /CN=localhost -addext subjectAltName=DNS:localhost';
    execFileSync(opensslPath(), [...request.split(' '), '-keyout', this.keyPath, '-out', this.path], {
      stdio: 'pipe',
    });
  }

  remove(): void {
    rmSync(this.directory, { recursive: true, force: true });
  }
}
