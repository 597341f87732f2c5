// signals.cjs ADDRESS CLIENTS SECONDS: each client signals a workflow of its own over a connection
// of its own, and waits for each reply. Prints how many signals were stored, and in what time.
// CommonJS, because only `require` looks in NODE_PATH.

const { randomUUID } = require("node:crypto");
const { Client, Connection } = require("@temporalio/client");

const WARM_UP_SECONDS = 1;

async function startWorkflow(address) {
  const client = new Client({ connection: await Connection.connect({ address }) });
  return client.workflow.start("card", { taskQueue: "unserved", workflowId: randomUUID() });
}

async function sum(workflows, count) {
  const counts = await Promise.all(workflows.map(count));
  return counts.reduce((total, one) => total + one);
}

function signalFor(workflows, seconds) {
  const end = performance.now() + seconds * 1000;
  return sum(workflows, async (workflow) => {
    let sent = 0;
    for (; performance.now() < end; sent++) {
      await workflow.signal("move", sent % 2 === 0 ? "prepare" : "inbox");
    }
    return sent;
  });
}

async function storedSignals(workflow) {
  const { events } = await workflow.fetchHistory();
  return events.filter((event) => event.workflowExecutionSignaledEventAttributes).length;
}

async function main(address, clients, seconds) {
  const starts = Array.from({ length: Number(clients) }, () => startWorkflow(address));
  const workflows = await Promise.all(starts);
  const warmUps = await signalFor(workflows, WARM_UP_SECONDS);

  const start = performance.now();
  const signals = await signalFor(workflows, Number(seconds));
  const took = (performance.now() - start) / 1000;

  const stored = await sum(workflows, storedSignals);
  if (stored !== warmUps + signals) {
    throw new Error(`${warmUps + signals} signals were sent, but ${stored} are stored`);
  }
  console.log(signals, took);
}

main(...process.argv.slice(2));
