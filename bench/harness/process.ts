import { fork, type ChildProcess } from 'node:child_process';
import type { Sample } from './probe';

/** One contender, alone in a process that runs `probes/<probe>.ts`. */
export class ProbeProcess<Answer = Sample> {
  readonly ready: Promise<unknown>;
  private readonly child: ChildProcess;
  private readonly exited: Promise<unknown>;
  private readonly label: string;

  constructor(probe: string, setup: object) {
    this.label = `${probe} ${JSON.stringify(setup)}`;
    this.child = fork(new URL(`../dist/${probe}.js`, import.meta.url), [JSON.stringify(setup)], {
      execArgv: ['--expose-gc'],
      env: { ...process.env, NODE_ENV: 'production' },
    });
    this.exited = new Promise((resolve) => this.child.once('exit', resolve));
    this.ready = this.answer();
  }

  turn(): Promise<Answer> {
    this.child.send('turn');
    return this.answer();
  }

  async stop(): Promise<void> {
    this.child.kill();
    await this.exited;
  }

  private answer(): Promise<Answer> {
    return new Promise((resolve, reject) => {
      this.child.once('message', (answer) => resolve(answer as Answer));
      void this.exited.then(() => reject(new Error(`The probe ${this.label} ended without an answer.`)));
    });
  }
}
