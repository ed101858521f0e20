import init, { run } from "./worker.js";

const ready = init();

// Every job gets exactly one reply, in order. The page takes null for a failure.
self.onmessage = async ({ data: [name, job] }) => {
  try {
    await ready;
    self.postMessage(run(name, job));
  } catch (error) {
    console.error(error);
    self.postMessage(null);
  }
};
