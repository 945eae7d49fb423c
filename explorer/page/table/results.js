import { fill, h } from "../ui/dom.js";
import { counted, duration, grouped } from "../ui/format.js";
import { planBadge, PLANS } from "../ui/plans.js";
import { button, loadingState, select } from "../ui/widgets.js";
import { grid } from "./grid.js";

/**
 * @typedef {import("../service/table.js").Page} Page
 * @typedef {import("../service/table.js").Token} Token
 * @typedef {object} Hooks
 * @property {(entity: import("../service/entity.js").Entity) => void} open
 * @property {() => Node} whenEmpty
 * @property {(error: unknown) => Node} whenFailed
 */

const PAGE_SIZES = ["100", "250", "1000"];

/** A query's result, one page at a time, so that the millionth row costs what the first did. */
export class Results {
  filter = "";
  /** @type {Page | undefined} */
  page;
  /** @type {Token[]} where each page up to the current one starts */
  #starts = [{}];
  #loading = new AbortController();

  plan = h("div", { class: "plan", role: "status" });
  body = h("div", { class: "results" });
  #range = h("span", { class: "range" });
  #size = select(PAGE_SIZES, PAGE_SIZES[0], { change: () => this.run(this.filter) });
  #first = button("First page", () => this.#turnTo([{}]), { icon: "first", kind: "bare" });
  #previous = button("Previous page", () => this.previous(), { icon: "previous", kind: "bare" });
  #next = button("Next page", () => this.next(), { icon: "next", kind: "bare" });
  pager = h(
    "footer",
    { class: "pager" },
    h("label", {}, "Rows per page", this.#size),
    this.#range,
    this.#first,
    this.#previous,
    this.#next,
  );

  /**
   * @param {import("../service/table.js").Table} table
   * @param {Hooks} hooks
   * @param {AbortSignal} signal
   */
  constructor(table, hooks, signal) {
    this.table = table;
    this.hooks = hooks;
    signal.addEventListener("abort", () => this.#loading.abort());
  }

  /** @param {string} filter */
  run(filter) {
    this.filter = filter;
    this.page = undefined;
    return this.#turnTo([{}]);
  }

  async next() {
    if (this.page?.next) await this.#turnTo([...this.#starts, this.page.next]);
  }

  async previous() {
    if (this.#starts.length > 1) await this.#turnTo(this.#starts.slice(0, -1));
  }

  /** @param {Token[]} starts */
  async #turnTo(starts) {
    if (await this.reload(starts)) this.body.scrollTop = 0;
  }

  /**
   * The old rows stay in sight until the new ones are there.
   * @returns {Promise<boolean>} false if a later load has taken over
   */
  async reload(starts = this.#starts) {
    this.#loading.abort();
    const { signal } = (this.#loading = new AbortController());
    if (!this.body.hasChildNodes()) fill(this.body, loadingState());
    this.body.ariaBusy = "true";
    const query = { filter: this.filter, start: starts[starts.length - 1], rows: Number(this.#size.value) };
    const [outcome] = await Promise.allSettled([this.table.page(query, signal, (page) => this.#showPlan(page))]);
    if (signal.aborted) return false;
    this.#starts = starts;
    this.body.ariaBusy = null;
    this.page = outcome.status === "fulfilled" ? outcome.value : undefined;
    if (outcome.status === "rejected") {
      this.plan.replaceChildren();
      fill(this.body, this.hooks.whenFailed(outcome.reason));
    }
    this.#showPage();
    return true;
  }

  /** @param {Page} page */
  #showPlan({ plan, warning, rowsRead, azureRowsRead, entities, ms }) {
    const onAzure = azureRowsRead > rowsRead ? ` (about ${grouped(azureRowsRead)} on Azure)` : "";
    const figures = `${counted(rowsRead, "row")} read${onAzure} · ${grouped(entities.length)} returned · ${duration(ms)}`;
    fill(
      this.plan,
      planBadge(plan),
      h("span", { class: "figures" }, figures),
      h("span", { class: warning ? "warning" : "meaning" }, warning || PLANS[plan]),
    );
  }

  #showPage() {
    const entities = this.page?.entities ?? [];
    const isFirst = this.#starts.length === 1;
    const before = (this.#starts.length - 1) * Number(this.#size.value);
    this.#first.disabled = this.#previous.disabled = isFirst;
    this.#next.disabled = !this.page?.next;
    const last = grouped(before + entities.length);
    this.#range.textContent =
      entities.length > 0 ? `${grouped(before + 1)}–${last}${this.page?.next ? "" : ` of ${last}`}` : "";
    if (!this.page) return;
    const focused = /** @type {HTMLTableRowElement | null} */ (this.body.querySelector("tr:focus"))?.sectionRowIndex;
    if (entities.length > 0) fill(this.body, grid(entities, before + 1, this.hooks.open));
    else fill(this.body, isFirst ? this.hooks.whenEmpty() : h("p", { class: "state" }, "There are no more rows."));
    if (focused !== undefined) this.body.querySelector("tbody")?.rows[Math.min(focused, entities.length - 1)].focus();
  }
}
