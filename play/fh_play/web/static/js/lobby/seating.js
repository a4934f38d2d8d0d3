// Going to a match, from the lobby or from the end of the last one.

import { api } from "../api.js";
import { toast } from "../dialogs.js";

export async function sitDown(setup, complain = toast) {
  try {
    const { id, notices } = await api.sitDown(setup);
    location.hash = `#/match/${id}`;
    if (notices.length) toast(notices.join(" "));
  } catch (error) {
    complain(error.message);
  }
}
