// Writes the hub's OpenAPI document as TypeScript. With --check it only reports a stale file.
import { execFileSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";

type Schema = {
  $ref?: string;
  type?: string;
  enum?: string[];
  description?: string;
  items?: Schema;
  properties?: Record<string, Schema>;
  required?: string[];
  additionalProperties?: Schema | boolean;
};
type Body = { content: { "application/json": { schema: Schema } } };
type Operation = { operationId: string; requestBody: Body; responses: { 200: Body } };
type OpenAPI = {
  paths: Record<string, { post: Operation }>;
  components: { schemas: Record<string, Schema> };
};

const repository = join(import.meta.dirname, "../..");
const target = join(import.meta.dirname, "../src/api/types.gen.ts");

const api: OpenAPI = JSON.parse(
  execFileSync("go", ["run", "./app", "openapi"], { cwd: repository, encoding: "utf8", maxBuffer: 64 << 20 }),
);

const union = (values: string[]) => values.map((value) => JSON.stringify(value)).join(" | ");

// The document repeats each enum in place. Those of an entity get names, by their union's text.
const enumNames = new Map(
  ["Type", "Status", "Priority", "Level"].map((name) => {
    const values = api.components.schemas.Entity?.properties?.[name.toLowerCase()]?.enum;
    if (!values) throw new Error(`the OpenAPI document gives an entity no ${name} enum`);
    return [union(values), name];
  }),
);

function typeOf(schema: Schema, indent = ""): string {
  if (schema.$ref) return schema.$ref.slice(schema.$ref.lastIndexOf("/") + 1);
  if (schema.enum) return enumNames.get(union(schema.enum)) ?? union(schema.enum);
  switch (schema.type) {
    case undefined:
      return "unknown";
    case "string":
    case "boolean":
      return schema.type;
    case "integer":
    case "number":
      return "number";
    case "array":
      return `Array<${typeOf(schema.items ?? {}, indent)}>`;
    case "object":
      return objectOf(schema, indent);
    default:
      throw new Error(`no TypeScript type for the schema type ${JSON.stringify(schema.type)}`);
  }
}

function objectOf({ properties, required = [], additionalProperties: values }: Schema, indent: string) {
  if (!properties)
    return `Record<string, ${typeof values === "object" ? typeOf(values, indent) : "unknown"}>`;
  const inner = `${indent}  `;
  const members = Object.entries(properties).map(([name, schema]) => {
    const comment = schema.description
      ? `${inner}/** ${schema.description.replaceAll("*/", "* /")} */\n`
      : "";
    const key = /^\w+$/.test(name) ? name : JSON.stringify(name);
    return `${comment}${inner}${key}${required.includes(name) ? "" : "?"}: ${typeOf(schema, inner)};\n`;
  });
  return `{\n${members.join("")}${indent}}`;
}

const objectWith = (properties: Record<string, Schema>): Schema => ({
  type: "object",
  properties,
  required: Object.keys(properties),
});

const operations = Object.values(api.paths).map(({ post }): [string, Schema] => [
  post.operationId,
  objectWith({
    input: post.requestBody.content["application/json"].schema,
    output: post.responses[200].content["application/json"].schema,
  }),
]);

const byName = ([a]: [string, Schema], [b]: [string, Schema]) => (a < b ? -1 : 1);

const source = [
  "// Generated from the hub's OpenAPI document by `npm run types`. Do not edit.\n",
  ...[...enumNames].map(([values, name]) => `export type ${name} = ${values};\n`),
  ...Object.entries(api.components.schemas)
    .sort(byName)
    .map(([name, schema]) => `export type ${name} = ${typeOf(schema)};\n`),
  `export type Operations = ${typeOf(objectWith(Object.fromEntries(operations.sort(byName))))};\n`,
].join("\n");

if (!process.argv.includes("--check")) {
  writeFileSync(target, source);
} else if (readFileSync(target, "utf8") !== source) {
  console.error("src/api/types.gen.ts no longer matches the hub. Run `npm run types` in frontend/.");
  process.exitCode = 1;
}
