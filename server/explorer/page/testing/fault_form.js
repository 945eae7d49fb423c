import { fill, h } from "../ui/dom.js";
import { field, input, select } from "../ui/widgets.js";

/** @type {Record<string, {effect: string, settings?: string[]}>} */
export const ACTIONS = {
  busy: { effect: "503 ServerBusy" },
  timeout: { effect: "500 OperationTimedOut", settings: ["applied"] },
  delay: { effect: "A slow reply", settings: ["ms"] },
  "drop-before": { effect: "The connection closes before the write" },
  "drop-after": { effect: "The connection closes after the commit" },
  "short-pages": { effect: "Empty and short pages, with tokens" },
  throttle: { effect: "503 beyond a rate", settings: ["entitiesPerSecond", "requestsPerSecond"] },
  "slow-table-delete": { effect: "409 TableBeingDeleted after a drop", settings: ["seconds"] },
  "deny-scans": { effect: "Table scans are refused" },
};

const OPERATIONS = [
  "insert",
  "get",
  "query",
  "update",
  "merge",
  "delete",
  "batch",
  "create-table",
  "delete-table",
  "get-table",
  "get-acl",
  "set-acl",
  "list-tables",
  "service",
];
const SCOPE = ["operation", "table", "partition", "times", "probability", "seed"];

/** @type {Record<string, {label: string, placeholder?: string, choices?: string[], isText?: boolean}>} */
const FIELDS = {
  applied: { label: "The write happens all the same", choices: ["false", "true"] },
  ms: { label: "Milliseconds" },
  entitiesPerSecond: { label: "Entities per second, in a partition", placeholder: "2000" },
  requestsPerSecond: { label: "Requests per second", placeholder: "20000" },
  seconds: { label: "Seconds", placeholder: "40" },
  operation: { label: "Operation", choices: ["any", ...OPERATIONS], isText: true },
  table: { label: "Table", placeholder: "any", isText: true },
  partition: { label: "Partition", placeholder: "any", isText: true },
  times: { label: "Times", placeholder: "no limit" },
  probability: { label: "Probability, 0 to 1", placeholder: "1" },
  seed: { label: "Seed", placeholder: "random" },
};

/** @param {string} name */
function ruleField(name) {
  const { label, placeholder, choices, isText } = FIELDS[name];
  const numeric = isText ? {} : { type: "number", step: "any" };
  return field(label, choices ? select(choices, choices[0], { name }) : input({ name, placeholder, ...numeric }));
}

/** @param {HTMLInputElement | HTMLSelectElement} control */
function valueOf({ name, value }) {
  if (value === "" || (name === "operation" && value === "any")) return undefined;
  if (name === "applied") return value === "true";
  return name === "action" || FIELDS[name].isText ? value : Number(value);
}

/** The fields of a rule. The server checks what is typed into them. */
export function faultForm() {
  const action = select(Object.keys(ACTIONS), "busy", { name: "action", change: showSettings });
  const effect = h("p");
  const settings = h("div", { class: "pair" });
  function showSettings() {
    effect.textContent = `${ACTIONS[action.value].effect}.`;
    fill(settings, ...(ACTIONS[action.value].settings ?? []).map(ruleField));
  }
  showSettings();
  const element = h(
    "div",
    { class: "stack" },
    field("Action", action),
    effect,
    settings,
    h("div", { class: "pair" }, ...SCOPE.map(ruleField)),
  );
  const controls = () => [...element.querySelectorAll("select"), ...element.querySelectorAll("input")];
  return {
    element,
    json: () => JSON.stringify(Object.fromEntries(controls().map((control) => [control.name, valueOf(control)]))),
  };
}
