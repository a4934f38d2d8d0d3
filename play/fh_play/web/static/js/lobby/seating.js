// Going to a match, from the lobby, a review or the end of the last one.

import { api } from "../api.js";
import { complain, toast } from "../dialogs.js";
import { recall, remember } from "../memory.js";

export async function sitDown(setup, refused = complain) {
  try {
    const { id, notices } = await api.sitDown(setup);
    location.hash = `#/match/${id}`;
    if (notices.length) toast(notices.join(" "));
  } catch (error) {
    refused(error);
  }
}

/** Play a finished hand again, from just before one of its moves. */
export async function practise(id, hand, move) {
  const origin = practiceOrigin(id) ?? location.hash;
  try {
    const practice = await api.practise(id, hand, move);
    remember(`origin ${practice.id}`, origin);
    location.hash = `#/match/${practice.id}`;
  } catch (error) {
    complain(error);
  }
}

/** The address from which a practice was begun, if that was in this tab. */
export const practiceOrigin = (id) => recall(`origin ${id}`);
