import { readable } from "./account.js";
import { entityJson, KEY_NAMES, parseEntities, parseEntity, stringLiteral, textOf } from "./entity.js";

/**
 * @typedef {import("./account.js").Account} Account
 * @typedef {import("./entity.js").Entity} Entity
 * @typedef {Record<string, string>} Token where a query goes on; empty for its start
 * @typedef {Record<"rowsRead" | "azureRowsRead" | "ms", number>} Figures
 * @typedef {{entities: Entity[], next?: Token, plan: string, warning: string} & Figures} Page
 */

/**
 * @param {Response} response
 * @returns {Token | undefined}
 */
function continuation(response) {
  const token = ["NextPartitionKey", "NextRowKey", "NextTableName"].flatMap((name) => {
    const value = response.headers.get(`x-ms-continuation-${name}`);
    return value ? [[name, value]] : [];
  });
  return token.length > 0 ? Object.fromEntries(token) : undefined;
}

/** @param {Account} account */
export async function listTables(account) {
  /** @type {string[]} */
  const names = [];
  /** @type {Token | undefined} */
  let query = {};
  while (query) {
    const response = await account.send("GET", "Tables", { query });
    for (const { TableName } of (await response.json()).value) names.push(TableName);
    query = continuation(response);
  }
  return names;
}

export class Table {
  /**
   * @param {Account} account
   * @param {string} name
   */
  constructor(account, name) {
    this.account = account;
    this.name = name;
    this.path = encodeURIComponent(name);
  }

  async create() {
    await this.account.send("POST", "Tables", { body: JSON.stringify({ TableName: this.name }) });
  }

  async drop() {
    await this.account.send("DELETE", `Tables('${this.path}')`);
  }

  /**
   * Follows continuation tokens, through empty replies too, until there are `rows` entities.
   * @param {{filter: string, start: Token, rows: number}} query
   * @param {AbortSignal} signal
   * @param {(page: Page) => void} [onProgress]
   */
  async page({ filter, start, rows }, signal, onProgress) {
    /** @type {Page} */
    const page = { entities: [], next: start, plan: "", warning: "", rowsRead: 0, azureRowsRead: 0, ms: 0 };
    while (page.next && page.entities.length < rows) {
      const query = { $filter: filter, $top: String(rows - page.entities.length), ...page.next };
      const started = performance.now();
      const response = await this.account.send("GET", `${this.path}()`, { query, signal });
      const json = await response.text();
      page.ms += performance.now() - started;
      page.entities.push(...parseEntities(json));
      page.next = continuation(response);
      page.plan = response.headers.get("x-lazulite-plan") ?? "";
      page.warning ||= readable(response.headers.get("x-lazulite-warning") ?? "");
      page.rowsRead += Number(response.headers.get("x-lazulite-rows-read"));
      page.azureRowsRead += Number(response.headers.get("x-lazulite-azure-rows-read"));
      onProgress?.(page);
    }
    return page;
  }

  /** @param {Entity} entity whose keys say what to read */
  async reread(entity) {
    return parseEntity(await (await this.account.send("GET", this.#address(entity))).text());
  }

  /** @param {Entity} entity */
  async insert(entity) {
    await this.account.send("POST", this.path, { body: entityJson(entity.values) });
  }

  /** @param {Entity} entity whose ETag must be the stored one */
  async replace(entity) {
    const options = { headers: { "If-Match": entity.etag }, body: entityJson(entity.values) };
    await this.account.send("PUT", this.#address(entity), options);
  }

  /** @param {Entity} entity whose ETag must be the stored one */
  async remove(entity) {
    await this.account.send("DELETE", this.#address(entity), { headers: { "If-Match": entity.etag } });
  }

  /** @param {Entity} entity */
  #address(entity) {
    const keys = KEY_NAMES.map((name) => `${name}=${encodeURIComponent(stringLiteral(textOf(entity, name)))}`);
    return `${this.path}(${keys.join(",")})`;
  }
}
