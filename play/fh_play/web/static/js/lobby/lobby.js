// The first screen: the eight tables, and the way to everything else.

import { api } from "../api.js";
import { icon } from "../art/icons.js";
import { complain, openDialog } from "../dialogs.js";
import { h, iconButton, stars } from "../dom.js";
import { crest } from "../doorway.js";
import { openRules } from "../rules.js";
import { openScorebook } from "../scorebook.js";
import { showStudy } from "../study.js";
import { ON_THIS_COMPUTER, openYourData } from "../visitor.js";
import { agentName, figure } from "../words.js";
import { openFreePlay } from "./free-play.js";
import { sitDown } from "./seating.js";

const noticesShown = new Set();

export async function showLobby(mount, signal) {
  const lobby = await api.lobby();
  if (signal.aborted) return;
  const refresh = () => showLobby(mount, signal).catch(complain);
  if (lobby.study) return showStudy(lobby.study, mount, refresh);
  const latest = lobby.matches.find(({ watching, table }) => !watching && (!table || lobby.tables[table - 1].open));
  const next = lobby.tables.find((table) => table.open && !table.stars);
  const won = lobby.tables.reduce((sum, table) => sum + table.stars, 0);
  const start = latest
    ? h("a.button.primary", { href: `#/match/${latest.id}`, title: latest.title }, "Continue")
    : next && h("button.primary", { onclick: () => openTable(next, lobby) }, "Play");
  mount(
    h(
      "div.lobby",
      h(
        "header",
        crest(),
        h("div", h("h1", "Five Hundred"), h("p", icon("star", "won"), ` ${won} of ${3 * lobby.tables.length} stars`)),
        iconButton("person", "Your data", () => openYourData(refresh, lobby.visitor ? {} : ON_THIS_COMPUTER)),
      ),
      h(
        "ol.venues",
        lobby.tables.map((table) => h("li", venue(table, lobby, table === next))),
      ),
      h(
        "nav.buttons",
        start,
        h("button", { onclick: () => openFreePlay(lobby, refresh), "data-home": true }, "Free play"),
        h("a.button", { href: "#/analyse" }, "Analyse"),
        h("button", { onclick: openScorebook }, "Scorebook"),
        h("button", { onclick: () => openRules() }, "Rules"),
      ),
    ),
  );
  const unread = lobby.notices.filter((notice) => !noticesShown.has(notice));
  for (const notice of unread) noticesShown.add(notice);
  if (unread.length)
    openDialog(
      "Something saved was damaged",
      unread.map((notice) => h("p", notice)),
    );
}

const matchAt = (table, lobby) => lobby.matches.find((match) => match.table === table.number);
const opponents = (table) => [...new Set(table.opponents.map(agentName))].join(" and ");

function venue(table, lobby, isNext) {
  return h(
    "button.venue",
    {
      "data-table": table.number,
      "data-locked": !table.open,
      "data-next": isNext,
      onclick: () => openTable(table, lobby),
    },
    h("span.emblem", icon(`table${table.number}`)),
    h("span.number", `Table ${table.number}`, table.open && matchAt(table, lobby) && " · in play"),
    h("span.name", table.name),
    h("span.against", `against ${opponents(table)}`),
    table.open ? stars(table.stars) : h("span.stars", { role: "img", "aria-label": "locked" }, icon("lock")),
  );
}

function openTable(table, lobby) {
  const match = matchAt(table, lobby);
  const goals = ["Win the match", ...table.margins.map((margin) => `Win by ${margin} or more`)];
  const action = table.open
    ? h(
        "button.primary",
        { autofocus: true, onclick: () => sitDown({ table: table.number }) },
        match ? `Continue at ${match.scores.map(figure).join(" to ")}` : "Take your seat",
      )
    : h(
        "p.quiet",
        icon("lock"),
        ` Win at the ${lobby.tables[table.number - 2].name} to open this table.`,
        match && " Your unfinished match here is kept until then.",
      );
  openDialog(
    table.name,
    h(
      "div.invitation",
      h(
        "div.poster",
        { "data-table": table.number },
        h("span.emblem", icon(`table${table.number}`)),
        h("p", table.blurb),
      ),
      h(
        "dl",
        h("dt", "Partner"),
        h("dd", agentName(table.partner)),
        h("dt", "West"),
        h("dd", agentName(table.opponents[0])),
        h("dt", "East"),
        h("dd", agentName(table.opponents[1])),
      ),
      h(
        "dl",
        goals.map((goal, n) => [h("dt", stars(n + 1)), h("dd", goal)]),
      ),
    ),
    h("div.buttons", action),
  );
}
