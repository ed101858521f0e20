const keep = assign({ data: ({ context, event }) => guards.merged(context.data, event) });

// Tries transitions in order. One whose guard is unknown ends the search without a move.
function firstOf(...transitions) {
  return transitions.flatMap(({ target, ...transition }) => {
    const asking = (ask) => ({ context, event }) => ask(transition, context.data, event.type, event);
    const taken = { guard: asking(guards.takes), target, reenter: true, actions: keep };
    return transition.when ? [taken, { guard: asking(guards.doubts) }] : [taken];
  });
}

// JavaScript's timers overflow after 24 days, so a longer wait goes in stages.
const LONGEST_DELAY = 2 ** 31 - 1;
const STILL_WAITING = "xstate.policy-canvas.still-waiting";

function wait(enqueue, { left, send }) {
  const next = left > LONGEST_DELAY ? { type: STILL_WAITING, left: left - LONGEST_DELAY, send } : { type: send };
  enqueue.raise(next, { id: "timeout", delay: Math.min(left, LONGEST_DELAY) });
}

function timeout(seconds, send) {
  const entry = enqueueActions(({ enqueue }) => wait(enqueue, { left: seconds * 1000, send }));
  return { entry, exit: cancel("timeout") };
}

const waitOn = { actions: enqueueActions(({ enqueue, event }) => wait(enqueue, event)) };
