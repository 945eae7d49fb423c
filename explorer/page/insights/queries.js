import { linkTo } from "../route.js";
import { h } from "../ui/dom.js";
import { counted, duration, grouped } from "../ui/format.js";
import { planBadge } from "../ui/plans.js";
import { emptyState, listing } from "../ui/widgets.js";

/**
 * @typedef {{table: string, shape: string, plan: string, advice: string | null, warning: string | null}} Shape
 * @typedef {Record<"count" | "azureRowsRead" | "rowsReturned" | "meanMs" | "maxMs", number>} Totals
 */

/**
 * @param {import("../service/account.js").Account} account
 * @param {{queries: (Shape & Totals)[], unlisted: number}} report
 */
export function queryShapes(account, { queries, unlisted }) {
  if (queries.length === 0) {
    return emptyState(
      "search",
      "No queries yet",
      "Each kind of query that your application sends is listed here, with its plan.",
    );
  }
  const rows = queries.map((query) => [
    planBadge(query.plan),
    h("a", { href: linkTo(account, { table: query.table }) }, query.table),
    h(
      "div",
      {},
      query.shape ? h("code", {}, query.shape) : h("em", {}, "no filter"),
      query.warning && h("p", { class: "advice" }, h("strong", {}, query.warning)),
      query.advice && h("p", { class: "advice" }, query.advice),
    ),
    grouped(query.count),
    grouped(query.azureRowsRead),
    grouped(query.rowsReturned),
    h("span", { title: `Slowest: ${duration(query.maxMs)}` }, duration(query.meanMs)),
  ]);
  return h(
    "div",
    { class: "scrolling" },
    listing(["Plan", "Table", "Shape", "#Count", "#Azure reads", "#Returned", "#Mean time"], rows),
    unlisted > 0 && h("p", { class: "note" }, `Cheaper shapes, with ${counted(unlisted, "request")}, are not listed.`),
  );
}
