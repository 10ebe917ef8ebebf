// A room's page. Each module listens for the pushes that concern it, in this order.

import "./connection.js";
import "./seed.js";
import "./hand.js";
import "./order.js";
import "./pointer.js";
import "./keyboard.js";
import "./advice.js";
import "./actions.js";
import "./countdown.js";
import "./motion.js";
import "./alerts.js";
import "./chat.js";
import { $, emit } from "./page.js";

// A request costs more than a small module, and a first quick game needs neither of these.
const { kind } = $("#room").dataset;
if (kind === "private") await import("../copying.js");
if (kind === "practice") await import("./tips.js");

emit("update");
