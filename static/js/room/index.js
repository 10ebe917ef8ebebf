// A room's page. Each module listens for the pushes that concern it, in this order.

import "./connection.js";
import "./seed.js";
import "./hand.js";
import "./screen.js";
import "./order.js";
import "./pointer.js";
import "./keyboard.js";
import "./advice.js";
import "./actions.js";
import "./countdown.js";
import "./motion.js";
import "./moments.js";
import "./tips.js";
import "./alerts.js";
import "./chat.js";
import "./log.js";
import { $, emit } from "./page.js";

// A request costs more than a small module, and a first quick game does not need this one.
if ($("#room[data-invites]")) import("./evening.js");

emit("update");

// Someone with a seat here asked for the lesson.
if (location.hash === "#learn") {
  history.replaceState(history.state, "", location.pathname);
  $("#learn")?.click();
}
