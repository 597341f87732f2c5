// Gives each line of standard input to the CloudEvents SDK, as a receiver would get it, and prints
// its type. The SDK throws on a line that it does not accept.
const { HTTP } = require("cloudevents");

const headers = { "content-type": "application/cloudevents+json" };
for (const body of require("node:fs").readFileSync(0, "utf8").trimEnd().split("\n")) {
  const event = HTTP.toEvent({ headers, body });
  event.validate();
  // The SDK makes up an id and a time where there is none.
  const sent = JSON.parse(body);
  if (event.id !== sent.id || event.time !== sent.time) throw new Error("incomplete: " + body);
  console.log(event.type);
}
