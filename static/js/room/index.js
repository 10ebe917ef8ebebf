// A room's page. Each module listens for the pushes that concern it, in this order.

import "./connection.js";
import "./seed.js";
import "./invite.js";
import "./hand.js";
import "./order.js";
import "./pointer.js";
import "./keyboard.js";
import "./advice.js";
import "./actions.js";
import "./countdown.js";
import "./motion.js";
import "./alerts.js";
import "./tips.js";
import { emit } from "./page.js";

emit("update");
