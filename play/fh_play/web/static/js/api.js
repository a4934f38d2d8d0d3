// Requests to the server. A refusal becomes an error with the server's reason and a `status`.

import { sentence } from "./words.js";

function silence() {
  throw new Error("The table's server is not answering. Every move so far is saved.");
}

async function send(address, options) {
  const response = await fetch(address, options).catch(silence);
  if (response.ok) return response;
  const { error } = await response.json().catch(() => ({ error: "the server sent no answer" }));
  throw Object.assign(new Error(sentence(error)), { status: response.status });
}

async function ask(method, path, body, signal) {
  const content = body && { headers: { "Content-Type": "application/json" }, body: JSON.stringify(body) };
  return (await send(`api/${path}`, { method, signal, ...content })).json().catch(silence);
}

const get = (path, signal) => ask("GET", path, undefined, signal);
const act =
  (action) =>
  ({ id, turn }, details) =>
    ask("POST", `matches/${id}/${action}`, { turn, ...details });

export const api = {
  lobby: () => get("lobby"),
  rules: (id) => get(id ? `matches/${id}/rules` : "rules"),
  sitDown: (setup) => ask("POST", "matches", setup),
  match: (id) => get(`matches/${id}`),
  giveUp: ({ id, turn }) => ask("DELETE", `matches/${id}?turn=${turn}`),
  play: act("play"),
  deal: act("deal"),
  takeBack: act("take-back"),
  claim: act("claim"),
  skip: act("skip"),
  standIn: act("stand-in"),
  comeBack: act("come-back"),
  eventsAddress: ({ id, turn }) => `api/matches/${id}/events?turn=${turn}`,
  openInvitation: (code) => ask("POST", "invitations/open", { code }),
  acceptInvitation: (code, name) => ask("POST", "invitations/accept", { code, name }),
  key: () => get("visitor/key"),
  adopt: (key) => ask("POST", "visitor/key", { key }),
  forget: () => ask("DELETE", "visitor"),
  dataAddress: "api/visitor/download",
  consent: () => ask("POST", "study/consent", {}),
  sitting: () => ask("POST", "study/sitting", {}),
  rate: (sitting, rating) => ask("POST", "study/rating", { sitting, rating }),
  hint: (id) => get(`matches/${id}/hint`),
  review: (id, hand) => get(`matches/${id}/hands/${hand}`),
  remarks: (id, hand, signal) => get(`matches/${id}/hands/${hand}/remarks`, signal),
  hindsight: (id, hand, signal) => get(`matches/${id}/hands/${hand}/hindsight`, signal),
  comparison: (id, hand) => get(`matches/${id}/hands/${hand}/comparison`),
  practise: (id, hand, move) => ask("POST", `matches/${id}/hands/${hand}/practice`, { move }),
  async openRecords(body) {
    const options = { method: "POST", headers: { "Content-Type": "application/octet-stream" }, body };
    return (await send("api/analysis/open", options)).json().catch(silence);
  },
  /** `what` is review, remarks or hindsight, of a record; or position or advice, of a hand that is tapped in. */
  analyse: (what, subject, signal) => ask("POST", `analysis/${what}`, subject, signal),
  scorebook: () => get("scorebook"),
  scorebookAddress: "api/scorebook/record",
  recordAddress: (id) => `api/matches/${id}/record`,
  page: async (address) => (await send(address)).text().catch(silence),
  async file(address) {
    const response = await send(address);
    const [, name] = response.headers.get("Content-Disposition").match(/filename="(.*)"/);
    return { name, content: await response.blob().catch(silence) };
  },
};
