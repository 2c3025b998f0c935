import type { ExpectationResult } from "../../../analysis/expectations/result.js";
import { type Diagnostic, formatDiagnostic } from "../../../model/diagnostics.js";
import type { Finding } from "../../../model/finding.js";
import { counted } from "../../../model/numbers.js";
import { describeOutcome, describeSubject, describeWanted } from "../../expectation-wording.js";
import { subjectOfResult } from "../spans.js";
import { badge, card, folded, list, showButton } from "./blocks.js";
import { type Content, type Markup, markup } from "./markup.js";

export function verdictBadge(results: readonly ExpectationResult[]): Content {
  if (results.length === 0) return null;
  const failed = results.filter(({ passed }) => !passed).length;
  const all = counted(results.length, "expectation");
  return failed > 0 ? badge("failure", `${failed} of ${all} failed`) : badge("supply", `${all} met`);
}

/** `owner` names the run, where there are several. */
export function findingItem({ focus, title, evidence, cost, suggestion }: Finding, owner?: Markup): Markup {
  return markup`<li class="noted tone-fault">
    <p class="heading"><b>${owner} ${title}</b>${showButton("Show", focus)}</p>
    <dl><dt>Evidence</dt><dd>${evidence}</dd><dt>Cost</dt><dd>${cost}</dd><dt>Try</dt><dd>${suggestion}</dd></dl>
  </li>`;
}

export function findingsCard(items: readonly Markup[]): Content {
  const [first, rest] = [items.slice(0, 5), items.slice(5)];
  const more = rest.length > 0 && folded(`${rest.length} more`, list(rest, "roomy"));
  return items.length > 0 && card("Findings", [list(first, "roomy"), more]);
}

function expectationItem(result: ExpectationResult, owner: Markup | undefined): Markup {
  const { passed, atMs, lapses } = result;
  const lapse = lapses.find(({ fromMs, toMs }) => atMs !== null && fromMs <= atMs && atMs <= toMs);
  const show =
    atMs !== null &&
    showButton("Show", {
      subjects: [subjectOfResult(result)],
      spans: lapse ? [lapse] : [],
      atMs: lapse?.fromMs ?? atMs,
    });
  return markup`<li class="noted ${passed ? "tone-supply" : "tone-failure"}">
    <p class="heading"><b>${owner} ${describeSubject(result)}</b>${show}</p>
    <dl><dt>Wanted</dt><dd>${describeWanted(result)}</dd><dt>Got</dt><dd>${describeOutcome(result)}</dd></dl>
  </li>`;
}

export function expectationsCard(
  entries: readonly { result: ExpectationResult; owner?: Markup }[],
  which: "failed" | "met",
): Content {
  const items = entries
    .filter(({ result }) => result.passed === (which === "met"))
    .map(({ result, owner }) => expectationItem(result, owner));
  return items.length > 0 && card(which === "met" ? "Expectations met" : "Failed expectations", list(items, "roomy"));
}

export function warningsCard(warnings: readonly Diagnostic[]): Content {
  const texts = [...new Set(warnings.map(formatDiagnostic))];
  const items = texts.map((text) => markup`<li class="noted tone-neutral">${text}</li>`);
  const summary = `${counted(texts.length, "warning")} about the input`;
  return texts.length > 0 && markup`<section class="card">${folded(summary, list(items, "tight"))}</section>`;
}
