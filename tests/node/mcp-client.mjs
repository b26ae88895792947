// The TypeScript SDK's client, driven by lines of JSON: [method, argument] in, and its result out.
import { createInterface } from "node:readline";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";

const client = new Client({ name: "test-agent", version: "1" });
await client.connect(new StdioClientTransport({ command: "haft", args: ["mcp"], env: process.env }));
for await (const line of createInterface({ input: process.stdin })) {
  const [method, argument] = JSON.parse(line);
  console.log(JSON.stringify(await client[method](argument).catch((error) => ({ refused: error.message }))));
}
await client.close();
