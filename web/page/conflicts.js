// From the service's conflict to what the dialog shows. The service names one clash, but a repair
// may drop more choices than that explains: each of those is put to the service with the decisions
// that the repair keeps, and the conflict that comes back is its reason.

import { includes, named, without } from "./decisions.js";
import { own } from "./offer.js";

/** @import { Answer, Ask, Change, Clash, Conflict, Decision, Question } from "./types.js" */

/** More would not be read. */
const mostRepairs = 5;
const mostReasons = 12;

/**
 * @param {Decision[]} decisions The fixed ones too.
 * @param {Answer} answer
 * @returns {Clash}
 */
export function clashIn(decisions, { conflict, wishes, rules = [] }) {
  return { members: named(decisions, conflict, wishes), rules };
}

/**
 * @param {Answer} answer A conflict.
 * @param {Decision[]} decisions
 * @param {Decision[]} fixed
 * @param {Decision | undefined} subject
 * @param {Ask} ask
 * @returns {Promise<Conflict>}
 */
export async function explainConflict(answer, decisions, fixed, subject, ask) {
  const all = [...fixed, ...decisions];
  const clash = clashIn(all, answer);
  // Giving up the subject is what Cancel does. A budget is raised, which is something else.
  const kept = subject && subject.kind !== "budget" ? [...fixed, subject] : fixed;
  /** @type {[question: Question, use: (answer: Answer) => void][]} */
  const followUps = [];
  const repairs = (answer.repairs ?? [])
    .map(({ drop, drop_wishes, instead }) => ({
      gone: named(all, drop, drop_wishes),
      instead,
    }))
    .filter(({ gone }) => gone.every((dropped) => !includes(kept, dropped)))
    .slice(0, mostRepairs)
    .map(({ gone, instead }) => {
      const rest = without(decisions, gone);
      /** @type {Change[]} */
      const changes = gone.map((dropped) => ({ dropped }));
      /** @type {(values: Answer["completion"], price?: number) => void} */
      const promise = (values, price) => {
        for (const change of changes) {
          const { kind, name } = change.dropped;
          if (kind === "choice") change.instead = own(values, name);
          if (kind === "budget") change.instead = price?.toString();
        }
      };
      promise(instead);
      // The budget is raised just enough, which leaves only the cheapest product.
      if (gone.some(({ kind }) => kind === "budget")) {
        followUps.push([
          { decisions: rest, cheapest: true },
          ({ completion, price }) => promise(completion, price),
        ]);
      }
      for (const change of gone.length > 1 ? changes.slice(0, mostReasons) : []) {
        followUps.push([
          { decisions: [...rest, change.dropped] },
          (reason) => (change.clash = clashIn(all, reason)),
        ]);
      }
      return changes;
    });
  // The service's lowest price is for the clash alone, and the other choices would refuse it again.
  /** @type {number | undefined} */
  let cheapest;
  const budgets = clash.members.filter(({ kind }) => kind === "budget");
  if (budgets.length) {
    const question = { decisions: without(decisions, budgets), cheapest: true };
    followUps.push([question, ({ price }) => (cheapest = price)]);
  }
  const answers = await ask(
    "complete",
    followUps.map(([question]) => question),
  );
  followUps.forEach(([, use], place) => use(answers[place]));
  return { ...clash, subject, repairs, cheapest };
}
