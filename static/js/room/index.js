// A room's page. Each module listens for the pushes that concern it.

import "./connection.js";
import "./invite.js";
import "./hand.js";
import "./actions.js";
import "./countdown.js";
import { emit } from "./page.js";

emit("update");
