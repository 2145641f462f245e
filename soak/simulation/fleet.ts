import type { Random } from '../random';
import { Database } from './database';
import { Process } from './process';
import type { World } from './world';

/** The database, and the processes that take calls. */
export class Fleet {
  readonly database: Database;
  readonly serving: Process[];
  private started = 0;

  constructor(readonly world: World) {
    this.database = new Database(world);
    this.serving = Array.from({ length: world.history.setup.processes }, () => this.start());
  }

  start(): Process {
    return new Process(this.world, this.database, this.started++);
  }

  /** Starts another in the place of one, and answers the old one. */
  replace(random: Random): Process {
    return this.serving.splice(random.between(0, this.serving.length - 1), 1, this.start())[0]!;
  }
}
