import type { Decision } from 'rate-limiter-kit';
import type { Random } from '../random';
import type { Fleet } from './fleet';
import type { Call, Change } from './history';
import { giveOrder } from './orders';
import type { Process } from './process';
import { CLIENTS } from './setup';
import type { World } from './world';

const VERBS = ['consume', 'consume', 'consume', 'consume', 'consume', 'peek', 'wait', 'run'] as const;
const SEQUELS = ['none', 'none', 'settle', 'corrected', 'stream', 'refund', 'receipt'] as const;
type Sequel = (typeof SEQUELS)[number];

/** The callers: what each asks for, and what it does with an admission. */
export class Traffic {
  private readonly world: World;
  private readonly random: Random;

  constructor(private readonly fleet: Fleet) {
    this.world = fleet.world;
    this.random = fleet.world.random('traffic');
  }

  /** Calls come in bursts, so that processes race for their keys. */
  schedule(untilMs: number): void {
    const { random } = this;
    for (let bursts = random.between(3, 10); bursts > 0; bursts--) {
      const atMs = random.between(1, untilMs);
      for (let calls = random.between(1, 4); calls > 0; calls--)
        this.anywhere(atMs + random.pick([0, 0, 3, 30]), (process) =>
          random.chance(9) ? giveOrder(process, random) : this.call(process),
        );
    }
  }

  private anywhere(delayMs: number, work: (process: Process) => unknown): void {
    this.world.loop.on(this.world.director, delayMs, () => {
      const process = this.random.pick(this.fleet.serving);
      process.after(0, () => work(process));
    });
  }

  private call(process: Process): Promise<void> {
    const { random, world } = this;
    const { limiter } = process;
    const isLogin = world.history.setup.rules.some(({ name }) => name === 'login') && random.chance(40);
    const verb = isLogin ? 'consume' : random.pick(VERBS);
    const waits = verb === 'wait' || verb === 'run';
    const [client, cost] = isLogin ? [CLIENTS[0]!, 1] : [random.pick(CLIENTS), random.between(1, 6)];
    const patienceMs = waits ? random.pick([2, 100, 700]) : 0;
    const sequel = random.pick(isLogin ? (['settle', 'settle', 'refund'] as const) : SEQUELS);
    const isEstimate = !isLogin && sequel !== 'none' && random.chance(60);
    const call: Call = {
      ...process.span(),
      verb,
      client,
      isLogin,
      cost,
      isEstimate,
      patienceMs,
      changes: [],
    };
    const label = `#${world.history.calls.push(call)}`;
    const subject = { attrs: { client, isLogin } };
    const options = isLogin ? {} : { cost: { quota: cost }, estimate: isEstimate };
    const workMs = random.pick([1, 20, 200, 900]);

    const onDecision = (decision: Decision): void => {
      const { allowed, degraded, reason, rule } = decision;
      Object.assign(call, { allowed, degraded, answeredMs: world.loop.nowMs() });
      world.count(`${degraded ? 'degraded ' : ''}${allowed ? 'admissions' : `refusals (${reason})`}`);
      if (!allowed && decision.results.some((each) => each.rule === 'login' && each.blocked))
        world.count('lockouts');
      world.log(
        process.id,
        () =>
          `${label} ${allowed ? 'admitted' : `refused: ${reason} ${rule}`}${degraded ? ', degraded' : ''}`,
      );
      if (!allowed || verb === 'peek') return;
      this.follow(process, call, label, decision, sequel);
      if (verb !== 'run')
        process.after(workMs, () =>
          process.record((call.release = process.span()), `${label} release`, () => decision.release()),
        );
    };
    const job = async (decision: Decision): Promise<void> => {
      onDecision(decision);
      await world.sleep(workMs);
      call.release = process.span();
    };
    world.count(verb);
    const asked = isLogin ? 'login' : `${isEstimate ? 'about ' : ''}${cost}`;
    return process.record(call, `${label} ${verb} ${client} ${asked}`, async () => {
      if (!waits) return onDecision(await limiter[verb](subject, options));
      const priority = random.pick(['high', 'normal', 'low'] as const);
      const waitOptions = { ...options, priority, ...this.endOfWait(patienceMs) };
      if (verb === 'wait') return onDecision(await limiter.wait(subject, waitOptions));
      await limiter.run(subject, job, waitOptions);
      call.release!.answeredMs = world.loop.nowMs();
    });
  }

  private endOfWait(patienceMs: number): { maxWait: number } | { signal: AbortSignal } {
    if (this.random.chance(60)) return { maxWait: patienceMs };
    const controller = new AbortController();
    this.world.loop.after(patienceMs, () => controller.abort());
    return { signal: controller.signal };
  }

  private follow(process: Process, call: Call, label: string, decision: Decision, sequel: Sequel): void {
    const { random } = this;
    let delayMs = 0;
    // No call awaits the one before it.
    const later = (verb: Change['verb'], total: number): void =>
      process.after((delayMs += random.pick([1, 10, 150, 600])), () =>
        this.change(process, call, label, { verb, total }, () =>
          verb === 'refund'
            ? decision.refund()
            : decision.settle({ [call.isLogin ? 'login' : 'quota']: total }, { partial: verb === 'partial' }),
        ),
      );
    const anyTotal = (): number => (call.isLogin ? 1 : random.between(0, 9));
    if (sequel === 'none') return;
    if (sequel === 'receipt') {
      const [receipt, total] = [decision.receipt(), anyTotal()];
      for (let copies = random.between(1, 3); copies > 0; copies--) this.deliver(call, label, receipt, total);
      return;
    }
    if (sequel === 'stream') for (const total of [3, 7]) later('partial', total);
    if (sequel === 'corrected') later('settle', anyTotal());
    if (sequel === 'refund') later('refund', 0);
    else later('settle', anyTotal());
    if (random.chance(10)) later(random.pick(['refund', 'settle'] as const), anyTotal());
  }

  /** As a job queue does: to any process, and again after a rejection. */
  private deliver(call: Call, label: string, receipt: string, total: number): void {
    this.anywhere(this.random.pick([300, 300, 700]), async (worker) => {
      const { error } = await this.change(worker, call, label, { verb: 'receipt', total }, () =>
        worker.limiter.settle(receipt, { quota: total }),
      );
      if (error === 'STORE_UNAVAILABLE') this.deliver(call, label, receipt, total);
    });
  }

  private async change(
    process: Process,
    call: Call,
    label: string,
    what: Pick<Change, 'verb' | 'total'>,
    send: () => unknown,
  ): Promise<Change> {
    const change = { ...process.span(), ...what };
    call.changes.push(change);
    this.world.count(what.verb);
    await process.record(change, `${label} ${what.verb} ${what.total}`, send);
    return change;
  }
}
