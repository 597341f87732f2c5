// Has the official SDK's client start `gridctl mcp`, list its tools and make the calls on standard
// input. It prints the tools' names and the results. The SDK throws on a reply that is out of shape.
const { Client } = require("@modelcontextprotocol/sdk/client/index.js");
const { StdioClientTransport } = require("@modelcontextprotocol/sdk/client/stdio.js");

async function main() {
  const client = new Client({ name: "test", version: "1" });
  await client.connect(
    new StdioClientTransport({ command: "gridctl", args: ["mcp"], env: process.env }),
  );
  await client.ping();
  const tools = (await client.listTools()).tools.map((tool) => tool.name);
  const results = [];
  for (const call of JSON.parse(require("node:fs").readFileSync(0, "utf8"))) {
    results.push(await client.callTool(call).catch((error) => ({ code: error.code })));
  }
  await client.close();
  console.log(JSON.stringify({ tools, results }));
}

main();
